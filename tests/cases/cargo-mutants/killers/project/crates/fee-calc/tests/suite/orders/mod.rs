#[test]
fn integrates() {
    crate::expect(fee_calc::is_integrated());
}
