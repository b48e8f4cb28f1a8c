//! Finds a mutation by comparing a file with its mutated version.

use mutjury_sdk::code::{self, Dialect};

/// The part of a file that a mutant changes.
pub struct Change {
    /// The offset of `original` in the unmutated file.
    pub offset: usize,
    pub original: String,
    pub replacement: String,
}

impl Change {
    /// Returns the tokens that differ between two files. If those tokens would make no sense to a
    /// reader, returns their complete lines.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        if old == new || old.is_empty() || new.is_empty() {
            return None;
        }
        let (prefix, old_rest) = old.split_at(common_length(old.chars(), new.chars()));
        let new_rest = &new[prefix.len()..];
        let suffix_length = common_length(old_rest.chars().rev(), new_rest.chars().rev());
        let (old_middle, suffix) = old_rest.split_at(old_rest.len() - suffix_length);
        let middles = [old_middle, &new_rest[..new_rest.len() - suffix_length]];

        // The difference may start or end inside a token, as in `>=` and `>`.
        let before_tokens = prefix.trim_end_matches(|previous| {
            middles.iter().any(|middle| middle.starts_with(|first| in_same_token(previous, first)))
        });
        let after_tokens = suffix.trim_start_matches(|next| {
            middles.iter().any(|middle| middle.ends_with(|last| in_same_token(last, next)))
        });
        let tokens = Self::without_context(old, new, before_tokens, after_tokens);
        if tokens.makes_sense_alone() && !ends_in_string(prefix) {
            return Some(tokens);
        }

        let before_lines = prefix.trim_end_matches(|character| character != '\n');
        let after_lines = suffix.trim_start_matches(|character| character != '\n');
        Some(Self::without_context(old, new, before_lines, after_lines))
    }

    /// Both files start with `before` and end with `after`. The change is the text in between.
    fn without_context(old: &str, new: &str, before: &str, after: &str) -> Self {
        let original = &old[before.len()..old.len() - after.len()];
        let replacement = &new[before.len()..new.len() - after.len()];
        let leading_space = original.len() - original.trim_start().len();
        Self {
            offset: before.len() + leading_space,
            original: original.trim().into(),
            replacement: replacement.trim().into(),
        }
    }

    fn makes_sense_alone(&self) -> bool {
        let sides = [&self.original, &self.replacement];
        !self.original.is_empty()
            && sides.iter().all(|side| has_balanced_brackets(side))
            && sides.iter().any(|side| !side.contains(char::is_whitespace))
    }
}

/// Returns the length in bytes of the characters that both iterators start with.
fn common_length(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    let common = left.zip(right).take_while(|(left, right)| left == right);
    common.map(|(character, _)| character.len_utf8()).sum()
}

/// Whether two adjacent characters would be part of one word or of one operator.
fn in_same_token(left: char, right: char) -> bool {
    (is_word_char(left) && is_word_char(right))
        || (is_operator_char(left) && is_operator_char(right))
}

fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

fn is_operator_char(character: char) -> bool {
    "+-*/%<>=!&|?".contains(character)
}

/// Whether the last line opens a string and does not close it. Its quote is then a token by itself.
fn ends_in_string(text: &str) -> bool {
    let line = text.rsplit('\n').next().unwrap_or_default();
    code::tokens(line, Dialect::Php).iter().any(|token| matches!(token.text, "'" | "\""))
}

fn has_balanced_brackets(text: &str) -> bool {
    let mut depth = 0;
    for token in code::tokens(text, Dialect::Php) {
        depth += token.depth_change();
        if depth < 0 {
            return false;
        }
    }
    depth == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_complete_tokens_or_complete_lines() {
        for (old, new, original, replacement) in [
            ("if ($a >= 1)", "if ($a > 1)", ">=", ">"),
            ("f(201, 'é');", "f(200, 'é');", "201", "200"),
            ("mb_strlen($a)", "strlen($a)", "mb_strlen", "strlen"),
            ("{\n  $a->b();\n  $a->c();\n}", "{\n  \n  $a->c();\n}", "$a->b();", ""),
            ("x;\n  if ($a) {\n}", "x;\n  if (!$a) {\n}", "if ($a) {", "if (!$a) {"),
            ("['a', 'b'];", "['b'];", "['a', 'b'];", "['b'];"),
            ("$a ? $b : $c;", "$a ? $c : $b;", "$a ? $b : $c;", "$a ? $c : $b;"),
        ] {
            let change = Change::between(old, new).unwrap();
            assert_eq!((&*change.original, &*change.replacement), (original, replacement));
            assert!(old[change.offset..].starts_with(original));
        }
    }
}
