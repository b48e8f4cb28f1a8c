//! The function and the branch that hold a statement, told from the indentation of the lines above it.

use super::code::{Code, Span, shortened};
use super::facts::Fact;
use super::site::{Site, Source};
use super::tokens::Rank;
use super::words::{Language, is_name};

const LINES_ABOVE: usize = 200;
const MOST_HEADERS: usize = 8;
const EXITS: &[&str] = &["return", "throw", "raise", "continue"];

#[derive(Default)]
pub struct Outline {
    pub function: Option<String>,
    /// Whether a `return` here is that function's, and not a closure's.
    pub is_direct: bool,
    /// Whether no other block lies between the function and the mutant.
    pub is_in_body: bool,
    /// What it takes to enter the nearest branch.
    pub branch: Vec<Fact>,
    /// What it takes to get past an early exit just above.
    pub passage: Vec<Fact>,
}

impl Outline {
    pub fn new(source: Source, site: &Site) -> Self {
        let Some(mut line) = site.line else { return Self::default() };
        let floor = line.saturating_sub(LINES_ABOVE);
        let above = |line: usize, depth: usize| source.above(floor..line, depth);
        let passage = passage(source, line, floor).unwrap_or_default();
        let mut outline = Self { is_direct: true, is_in_body: true, passage, ..Self::default() };

        // The first header is what precedes the mutant in its own statement.
        let opens_block = site.text[site.mutated.start..].starts_with('{');
        let mut header = site.text[..site.mutated.start + usize::from(opens_block)].to_owned();
        let mut depth = indent(source.lines[line]) + usize::from(header.trim() == "{");
        for _ in 0..MOST_HEADERS {
            let code = Code::new(&header, source.language);
            if let Some(name) = function(&code) {
                let rest = name + 1..code.tokens.len();
                let arrows = rest.clone().filter(|at| opens_closure(&code, *at)).count();
                outline.is_direct &=
                    arrows <= usize::from(matches!(code.text(name + 1), "=" | ":") || code.has(0..name, &["def"]));
                outline.is_in_body &= !code.has(rest, &["if", "else", "for", "while", "match"]);
                outline.function = Some(shortened(code.text(name)));
                return outline;
            }
            outline.is_direct &= !code.all().any(|at| opens_closure(&code, at));
            outline.is_in_body &= matches!(header.trim(), "" | "{");
            if outline.branch.is_empty() {
                let otherwise = || refusal(source, above(line, indent(source.lines[line]) + 1)?);
                outline.branch = branch(&code, otherwise).unwrap_or_default();
            }
            let Some(outer) = above(line, depth) else { break };
            (line, header) = source.statement(outer);
            depth = indent(source.lines[line]);
        }
        Self { is_direct: false, is_in_body: false, ..outline }
    }

    /// The engine's name for the function is the surer one, unless a compiler made it up, as `<init>` or `lambda$0`.
    pub fn prefer(&mut self, symbol: Option<&str>) {
        let is_made_up = |name: &str| name.ends_with('>') || name.rfind('$').is_some_and(|at| at > 0);
        if let Some(symbol) = symbol.filter(|name| !name.is_empty() && !is_made_up(name)) {
            self.is_direct &= self.function.as_ref().is_some_and(|name| symbol.ends_with(name));
            self.function = Some(shortened(symbol));
        }
    }
}

impl Source<'_> {
    /// The last of these lines that holds code and is indented less than `depth`.
    fn above(&self, lines: std::ops::Range<usize>, depth: usize) -> Option<usize> {
        let is_code = |text: &str| {
            let is_comment = text.starts_with(['#', '*']) || text.starts_with("//") || text.starts_with("/*");
            !is_comment && !matches!(text, "" | "{" | "}" | "where")
        };
        let mut lines = lines.rev().take_while(|_| depth > 0).map_while(|at| Some((at, self.line(at)?)));
        lines.find(|(_, line)| indent(line) < depth && is_code(line.trim())).map(|(at, _)| at)
    }

    /// Its first line, and its text.
    fn statement(&self, line: usize) -> (usize, String) {
        let top = self.top(line);
        (top, self.lines[top..=self.bottom(line)].join("\n"))
    }
}

fn indent(line: &str) -> usize {
    line.bytes().take_while(u8::is_ascii_whitespace).count()
}

fn opens_closure(code: &Code, at: usize) -> bool {
    match code.language {
        Language::Rust => matches!(code.text(at), "|" | "||" | "async") && code.text(at + 1) != "fn",
        Language::Python => code.text(at) == "lambda",
        _ => {
            matches!(code.text(at), "=>" | "function" | "func") || (code.text(at), code.rank(at)) == ("->", Rank::Stop)
        }
    }
}

/// The name of the function that a header opens and does not close.
fn function(code: &Code) -> Option<usize> {
    let last = code.tokens.len().checked_sub(1)?;
    let is_closed = |at| code.text(at) == "}" && code.partner(at).is_none_or(|opener| code.opener(opener).is_none());
    if code.all().any(is_closed) {
        return None;
    }
    let keywords = ["fn", "def", "func", "function", "fun"];
    if let Some(keyword) = code.outermost(&code.all()).find(|at| keywords.contains(&code.text(*at)))
        && code.opener(keyword).is_none()
    {
        // Go has the receiver between the keyword and the name.
        let name = code.partner(keyword + 1).filter(|_| keyword == 0).unwrap_or(keyword) + 1;
        if is_name(code.text(name)) && matches!(code.text(name + 1), "(" | "<" | "[" | ":") {
            return Some(name);
        }
    }
    let mark = code.outermost(&code.all()).find(|at| matches!(code.text(*at), "(" | "=" | ":"))?;
    let name = mark.checked_sub(1).filter(|at| is_name(code.text(*at)) && code.rank(*at) == Rank::Operand)?;
    let is_declared = !code.has(0..mark, &[".", "new", "return", "else", "await", "class", "record"]);
    let is_function = match (code.language, code.text(mark)) {
        (Language::Script | Language::Other, "(")
            if code.has(0..name, &["public", "private", "protected", "static"]) =>
        {
            true
        }
        (Language::Script, "(") => {
            code.text(last) == "{"
                && code.partner(mark).is_some_and(|at| matches!(code.text(at + 1), "{" | ":"))
                && !matches!(code.text(name), "function" | "async")
        }
        (Language::Script, _) => {
            let value = mark + 1 + usize::from(code.text(mark + 1) == "async");
            code.text(value) == "function" || code.text(code.partner(value).unwrap_or(value) + 1) == "=>"
        }
        _ => false,
    };
    (is_declared && is_function).then_some(name)
}

/// The condition of the last `if` or `while`, and the tokens after it.
fn condition(code: &Code) -> Option<(Span, Span)> {
    let keyword = code.all().rfind(|at| matches!(code.text(*at), "if" | "elif" | "elseif" | "while"))?;
    let own_brackets = code.partner(keyword + 1).filter(|at| code.text(*at) == ")" && code.rank(*at) == Rank::Stop);
    let end = own_brackets.map_or_else(|| code.end(keyword + 1, Rank::Assign), |closer| closer + 1);
    let is_whole = own_brackets.is_some() || matches!(code.text(end), "{" | ":");
    let condition = code.ungrouped(&(keyword + 1..end));
    (is_whole && code.is_expression(&condition)).then_some((condition, end..code.tokens.len()))
}

/// What it takes to enter the block that a header opens. `otherwise` tells that for an `else`.
fn branch(code: &Code, otherwise: impl Fn() -> Option<Vec<Fact>>) -> Option<Vec<Fact>> {
    match condition(code) {
        Some((condition, rest)) if code.has(rest.clone(), &["else"]) => {
            (code.before(rest.end - 1) == "else").then(|| code.facts(&condition, false))
        }
        Some((condition, rest)) => (!code.has(rest, &[";", "}"])).then(|| code.facts(&condition, true)),
        None if code.has(0..2, &["else"]) && !code.has(code.all(), &["if"]) => otherwise(),
        None => None,
    }
}

/// What it takes not to enter the `if` at a line.
fn refusal(source: Source, line: usize) -> Option<Vec<Fact>> {
    let (_, text) = source.statement(line);
    let code = Code::new(&text, source.language);
    let (condition, _) = condition(&code).filter(|_| code.has(0..3, &["if", "elif", "elseif"]))?;
    Some(code.facts(&condition, false))
}

fn passage(source: Source, line: usize, floor: usize) -> Option<Vec<Fact>> {
    let (previous, depth) = (source.above(floor..line, usize::MAX)?, indent(source.lines[line]));
    source.lines[previous].split([' ', '\t', ';']).find(|word| EXITS.contains(word))?;
    refusal(source, source.above(floor..line, depth + 1).filter(|at| indent(source.lines[*at]) == depth)?)
}
