#[test]
fn taxes() {
    assert!(super::is_taxed());
}
