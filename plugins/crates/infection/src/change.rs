//! Finds a mutation as the difference between two whole files.

use mutjury_sdk::code::{self, Dialect};

pub struct Change {
    /// Of `original` in the unmutated file.
    pub offset: usize,
    pub original: String,
    pub replacement: String,
}

impl Change {
    /// The tokens that differ or, where those mean little by themselves, their whole lines.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        if old == new || old.is_empty() || new.is_empty() {
            return None;
        }
        let head = shared(old.chars(), new.chars());
        let tail = shared(old[head..].chars().rev(), new[head..].chars().rev());
        let (before, after) = (&old[..head], &old[old.len() - tail..]);
        let middles = [old, new].map(|text| &text[head..text.len() - tail]);
        let cut = |before: &str, after: &str| {
            let [original, replacement] = [old, new].map(|text| &text[before.len()..text.len() - after.len()]);
            let offset = before.len() + original.len() - original.trim_start().len();
            Self { offset, original: original.trim().into(), replacement: replacement.trim().into() }
        };

        let firsts = middles.map(|middle| middle.chars().next());
        let lasts = middles.map(|middle| middle.chars().next_back());
        let tokens = cut(
            before.trim_end_matches(|letter| firsts.iter().flatten().any(|first| are_joined(letter, *first))),
            after.trim_start_matches(|letter| lasts.iter().flatten().any(|last| are_joined(*last, letter))),
        );
        let in_line = |letter| letter != '\n';
        Some(if tokens.is_telling() && !ends_in_string(before) {
            tokens
        } else {
            cut(before.trim_end_matches(in_line), after.trim_start_matches(in_line))
        })
    }

    fn is_telling(&self) -> bool {
        let sides = [&self.original, &self.replacement];
        !self.original.is_empty()
            && sides.iter().all(|side| is_balanced(side))
            && sides.iter().any(|side| !side.contains(char::is_whitespace))
    }
}

/// In bytes.
fn shared(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Whether two characters belong to one word, or to one operator, when they stand together.
fn are_joined(left: char, right: char) -> bool {
    let in_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let in_operator = |letter: char| "+-*/%<>=!&|?".contains(letter);
    (in_word(left) && in_word(right)) || (in_operator(left) && in_operator(right))
}

fn ends_in_string(text: &str) -> bool {
    let line = text.rsplit('\n').next().unwrap_or_default();
    code::tokens(line, Dialect::Php).iter().any(|token| matches!(token.text, "'" | "\""))
}

fn is_balanced(text: &str) -> bool {
    let step = |depth: i32, token: &code::Token| Some(depth + token.nesting()).filter(|depth| *depth >= 0);
    code::tokens(text, Dialect::Php).iter().try_fold(0, step) == Some(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_whole_tokens_or_whole_lines() {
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
