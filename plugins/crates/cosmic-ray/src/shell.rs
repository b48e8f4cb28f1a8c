//! Splits cosmic-ray's `test-command` into words, as Python's `shlex.split` does.

/// Returns `None` if a quote is not closed, or the command ends in a backslash.
pub fn split(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None, ' ' | '\t' | '\r' | '\n') => words.extend(word.take()),
            (None, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (Some(closing), _) if character == closing => quote = None,
            (None, '\\') => word.get_or_insert_default().push(characters.next()?),
            (Some('"'), '\\') => {
                let (word, escaped) = (word.get_or_insert_default(), characters.next()?);
                if !matches!(escaped, '"' | '\\') {
                    word.push('\\');
                }
                word.push(escaped);
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes_keep_a_word_together() {
        let words = split(r#" pytest -k 'a\ b'  x\ y "" -m"\"c\d" $HOME;"#).unwrap();
        assert_eq!(words, ["pytest", "-k", r"a\ b", "x y", "", r#"-m"c\d"#, "$HOME;"]);
        assert_eq!((split("a 'b"), split(r"a \")), (None, None));
    }
}
