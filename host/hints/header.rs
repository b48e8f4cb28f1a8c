//! Reads the text that opens a block: a function's signature, an `if`, an `else`.

use super::code::{Code, Span};
use super::facts::Fact;
use super::tokens::Rank;
use super::words::{Language, is_name};

pub enum Branch {
    When(Vec<Fact>),
    /// An `else`, whose `if` is further up.
    Otherwise,
}

impl Code<'_> {
    /// The index of the name of the function that it opens and does not close.
    pub fn function(&self) -> Option<usize> {
        // After a colon, braces are a type.
        let is_block =
            |at| self.text(at) == "{" && self.partner(at).is_some() && self.before(at) != ":";
        let is_closed = self.outermost(&self.all()).any(|at| is_block(at) || self.text(at) == "}");
        if is_closed { None } else { self.declared_function().or_else(|| self.unmarked_function()) }
    }

    fn declared_function(&self) -> Option<usize> {
        let is_keyword =
            |at: &usize| matches!(self.text(*at), "fn" | "def" | "func" | "function" | "fun");
        let keyword =
            self.outermost(&self.all()).find(is_keyword).filter(|at| self.opener(*at).is_none())?;
        // Go has the receiver between the keyword and the name.
        let name = self.partner(keyword + 1).filter(|_| keyword == 0).unwrap_or(keyword) + 1;
        (is_name(self.text(name)) && matches!(self.text(name + 1), "(" | "<" | "[" | ":"))
            .then_some(name)
    }

    /// A method, or a closure that is given a name.
    fn unmarked_function(&self) -> Option<usize> {
        let mark =
            self.outermost(&self.all()).find(|at| matches!(self.text(*at), "(" | "=" | ":"))?;
        let name = mark
            .checked_sub(1)
            .filter(|at| is_name(self.text(*at)) && self.rank(*at) == Rank::Operand)?;
        if self
            .has(0..mark, &[".", "new", "return", "else", "await", "class", "record", "function"])
        {
            return None;
        }
        let after = |at: usize| self.text(self.partner(at).unwrap_or(at) + 1);
        let value = mark + 1 + usize::from(self.text(mark + 1) == "async");
        let is_function = match (self.language, self.text(mark)) {
            (_, "(") if self.has(0..name, &["public", "private", "protected", "static"]) => true,
            (Language::Script, "(") => {
                matches!(after(mark), "{" | ":") && self.before(self.tokens.len()) == "{"
            }
            (Language::Script, _) => self.text(value) == "function" || after(value) == "=>",
            _ => false,
        };
        is_function.then_some(name)
    }

    pub fn closures(&self, span: Span) -> usize {
        let opens_closure = |at: &usize| match (self.language, self.text(*at)) {
            (Language::Rust, word) => matches!(word, "|" | "||") && self.rank(*at) == Rank::Stop,
            (Language::Python, word) => word == "lambda",
            (_, "->") => self.rank(*at) == Rank::Stop,
            (_, word) => matches!(word, "=>" | "function" | "func"),
        };
        span.filter(opens_closure).count()
    }

    /// The condition of the last `if` or `while`, and the tokens after it.
    pub fn condition(&self) -> Option<(Span, Span)> {
        let keyword =
            self.all().rfind(|at| matches!(self.text(*at), "if" | "elif" | "elseif" | "while"))?;
        let own_bracket = self
            .partner(keyword + 1)
            .filter(|at| self.text(*at) == ")" && self.rank(*at) == Rank::Stop);
        let end =
            own_bracket.map_or_else(|| self.end(keyword + 1, Rank::Assign), |closer| closer + 1);
        let is_whole = own_bracket.is_some() || matches!(self.text(end), "{" | ":");
        let condition = self.ungrouped(&(keyword + 1..end));
        (is_whole && self.is_expression(&condition)).then_some((condition, end..self.tokens.len()))
    }

    /// What it takes to enter the block that it opens.
    pub fn branch(&self) -> Option<Branch> {
        let when = |condition, truth| Branch::When(self.facts(&condition, truth));
        let is_open = matches!(self.before(self.tokens.len()), "{" | ":");
        match self.condition() {
            Some((condition, rest)) if self.before(rest.end - 1) == "else" => {
                Some(when(condition, false))
            }
            Some((condition, rest)) => {
                (!self.has(rest, &["else", ";", "}"])).then(|| when(condition, true))
            }
            None if !is_open || self.has(self.all(), &["if"]) => None,
            None if self.starts_with(&["else"]) => Some(Branch::Otherwise),
            None => {
                self.starts_with(&["catch", "except"]).then(|| Branch::When(vec![Fact::Throws]))
            }
        }
    }

    /// After the brace that closes the block before it, if there is one.
    pub fn starts_with(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.text(usize::from(self.text(0) == "}")))
    }
}
