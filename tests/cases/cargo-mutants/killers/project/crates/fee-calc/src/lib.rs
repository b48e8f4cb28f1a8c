pub mod tax;

/// ```
/// assert!(fee_calc::is_documented());
/// ```
pub fn is_documented() -> bool {
    true
}

pub fn is_inline() -> bool {
    true
}

pub fn is_integrated() -> bool {
    true
}

pub fn is_generated() -> bool {
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn works() {
        assert!(super::is_inline());
    }

    #[test]
    #[should_panic]
    fn panics() {
        assert!(!super::is_inline());
    }

    macro_rules! case {
        ($name:ident) => {
            #[test]
            fn $name() {
                assert!(super::is_generated());
            }
        };
    }
    case!(generated);
}
