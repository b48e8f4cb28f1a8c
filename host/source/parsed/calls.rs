//! The parts of a call, and the words of a name.

use super::{Code, Kind};

/// A call of a function, a method, a constructor or a macro.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub code: Code<'a>,
    /// What stands before the dot or the `::`.
    pub receiver: Option<Code<'a>>,
    pub name: Code<'a>,
}

impl<'a> Call<'a> {
    pub fn of(code: Code<'a>) -> Option<Self> {
        if !code.is(Kind::Call) {
            return None;
        }
        if let Some(name) = code.field(&["name"]) {
            return Some(Self { code, receiver: code.field(&["object", "scope"]), name });
        }
        let mut callee = code.children().next()?;
        // Type arguments wrap the name that they follow.
        while callee.is(Kind::Other)
            && let Some(inner) = callee.children().next()
        {
            callee = inner;
        }
        if !callee.is(Kind::Member) {
            return Some(Self { code, receiver: None, name: callee });
        }
        let receiver = callee.children().next().map(Code::unwrapped);
        Some(Self { code, receiver, name: callee.last_child()? })
    }

    /// The call that has this code as one of its arguments, and the index of that argument. The
    /// code may also be the value of an argument with a name.
    pub fn with_argument(code: Code<'a>) -> Option<(Self, usize)> {
        let mut argument = code.wrapped();
        if let Some(named) = argument.parent().filter(|parent| parent.is(Kind::NamedValue)) {
            argument = named;
        }
        let list = argument.parent().filter(|parent| parent.is(Kind::Arguments))?;
        let index = list.children().position(|other| other == argument)?;
        Some((Self::of(list.parent()?)?, index))
    }

    /// The call of a method on this code.
    pub fn with_receiver(code: Code<'a>) -> Option<Self> {
        let calls = code.wrapped().upwards().skip(1).take(3).filter_map(Self::of);
        calls.take(1).find(|call| call.receiver.map(Code::unwrapped) == Some(code.unwrapped()))
    }

    pub fn name(self) -> &'a str {
        self.name.text()
    }

    /// The arguments, without their parentheses.
    pub fn arguments(self) -> Vec<Code<'a>> {
        match self.code.children().find(|child| child.is(Kind::Arguments)) {
            Some(list) => list.children().map(Code::unwrapped).collect(),
            None => Vec::from_iter(self.code.field(&["arguments"])),
        }
    }

    pub fn is_macro(self) -> bool {
        self.code.field(&["macro"]).is_some()
    }

    /// The names from the first receiver to the function. For `a.b(1).c()` they are a, b and c.
    pub fn path(self) -> Vec<&'a str> {
        let mut path = vec![self.name()];
        let mut rest = self.receiver;
        while let Some(code) = rest {
            let (name, receiver) = match Self::of(code) {
                Some(call) => (call.name, call.receiver),
                None if code.is(Kind::Member) => {
                    (code.last_child().unwrap_or(code), code.children().next())
                }
                None => (code, None),
            };
            path.push(name.text());
            rest = receiver;
        }
        path.reverse();
        path
    }
}

/// The words of a name in lower case, whether it is written in camel case or in snake case.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_alphanumeric() {
            if !previous.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase()) {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
        previous = letter;
    }
    words
}

/// Whether a word is in a list that white space separates.
pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_at_underscores_and_at_capitals() {
        assert_eq!(words_of("__logError"), ["log", "error"]);
        assert_eq!(words_of("APP_LOGGER"), ["app", "logger"]);
        assert_eq!(words_of("log2"), ["log2"]);
        assert!(words_of("$").is_empty());
    }
}
