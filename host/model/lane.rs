//! The names of lanes. A lane is one gate of a project, with its own comment, issue and baseline.

pub const DEFAULT_LANE: &str = "default";
const MAX_LENGTH: usize = 100;

/// A lane's name goes into the hidden marker of a comment and into the name of a git ref. So it
/// may contain only characters that are harmless in both.
pub fn is_valid_lane(name: &str) -> bool {
    name.len() <= MAX_LENGTH && name.split(['-', '.', '/']).all(is_word)
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_joined_by_single_separators_are_valid() {
        for name in ["default", "web/unit_2", "a-b.c"] {
            assert!(is_valid_lane(name), "{name}");
        }
    }

    #[test]
    fn names_that_could_end_a_marker_or_leave_a_ref_are_invalid() {
        for name in ["", "a-->b", "a--b", "../heads/main", "a b", "a/", &"x".repeat(101)] {
            assert!(!is_valid_lane(name), "{name}");
        }
    }
}
