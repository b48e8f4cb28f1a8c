// Nothing tests this function.
fn main() {
    greet();
}

fn greet() {}

fn is_ready() -> bool {
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn works() {
        assert!(super::is_ready());
    }
}
