mod orders;

fn expect(condition: bool) {
    assert!(condition);
}
