//! Parses a file within limits, and runs its language's queries on the tree.

use super::languages::{Grammar, QueryPart};
use super::query::QueryMatch;
use super::roles::Role;
use super::syntax_tree::{Node, SyntaxTree};
use foldhash::HashMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// A larger file is almost always generated. Its tree would take about a hundred times its size.
const MAX_FILE_BYTES: usize = 1 << 20;
/// A file with a longer line is taken to be minified.
const MAX_LINE_BYTES: usize = 5000;
/// The walk that makes an outline is recursive.
pub const MAX_DEPTH: u32 = 200;
/// Deeper nodes need not be read if they are inert. A union of types has a level for each member.
const MAX_INERT_DEPTH: usize = 2000;
/// Only a fault in a grammar makes a file within the other limits take this long.
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub const TOO_DEEP: &str = "it is nested too deeply";
const TOO_SLOW: &str = "it takes too long to read";

/// How much must be known of a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Code,
    /// Also the cases, groups, hooks and helpers of test code, and the doctests.
    CodeAndTests,
    /// As much of the code as can be made out, even if the file has syntax errors. This may serve
    /// only to give more warnings.
    DespiteErrors,
}

/// A syntax tree, and what the queries say about its nodes.
pub struct QueriedTree {
    pub tree: SyntaxTree,
    /// The nodes that a query captured, by their indices.
    pub captured: HashMap<usize, CapturedNode>,
}

#[derive(Default)]
pub struct CapturedNode {
    pub roles: Vec<Role>,
    /// The roles of the declaration that follows this node.
    pub roles_of_next: Vec<Role>,
    pub name: Option<String>,
}

/// The error says why the text cannot be read, for `--verbose`.
pub fn parse(grammar: &Grammar, text: &str, detail: Detail) -> Result<QueriedTree, &'static str> {
    if text.len() > MAX_FILE_BYTES {
        return Err("it is larger than 1 MiB");
    }
    if text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        return Err("it has a line of more than 5,000 bytes");
    }
    // Compilers end a comment at a carriage return, and most grammars do not.
    if text.contains('\r') {
        return Err("it has a carriage return that no line feed follows");
    }

    let deadline = Instant::now() + TIME_LIMIT;
    let parse = |text: &[u8]| parse_until(deadline, grammar, text, detail);
    let tree = parse(text.as_bytes()).or_else(|| parse(&with_workarounds(grammar, text)?));
    if Instant::now() > deadline {
        return Err(TOO_SLOW);
    }
    let tree = tree.ok_or("the grammar finds a syntax error")?;
    let tree = SyntaxTree::new(&tree, MAX_INERT_DEPTH).ok_or(TOO_DEEP)?;

    let parts: &[_] = match detail {
        Detail::CodeAndTests => &[QueryPart::Code, QueryPart::Tests],
        Detail::Code | Detail::DespiteErrors => &[QueryPart::Code],
    };
    let mut captured = HashMap::default();
    for &part in parts {
        let on_match = |found| note_roles(&found, text, &mut captured);
        if !grammar.query(part).for_each_match(&tree, text, on_match) {
            return Err(TOO_SLOW);
        }
    }
    Ok(QueriedTree { tree, captured })
}

/// Stops at the first error if errors are not allowed, because recovering from them is slow.
fn parse_until(deadline: Instant, grammar: &Grammar, text: &[u8], detail: Detail) -> Option<Tree> {
    let must_be_valid = detail != Detail::DespiteErrors;
    let mut parser = Parser::new();
    parser.set_language(&grammar.language()).ok()?;
    let mut on_progress = |state: &ParseState| {
        if (must_be_valid && state.has_error()) || Instant::now() > deadline {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    if must_be_valid && tree.root_node().has_error() { None } else { Some(tree) }
}

/// The text keeps its length, so that the tree fits the original text, from which an outline takes
/// its tokens. Returns `None` if no workaround applies.
fn with_workarounds(grammar: &Grammar, text: &str) -> Option<Vec<u8>> {
    let mut altered = text.as_bytes().to_vec();
    for workaround in grammar.workarounds {
        for range in workaround.pattern.captured(text) {
            altered[range].fill(workaround.filler);
        }
    }
    if altered == text.as_bytes() { None } else { Some(altered) }
}

fn note_roles(found: &QueryMatch, text: &str, captured: &mut HashMap<usize, CapturedNode>) {
    let name = name_in(found, text);
    for (capture_name, node) in &found.captures {
        let Some(capture) = capture_name.meaning else { continue };
        let node = captured.entry(node.index).or_default();
        let roles = if capture.is_for_next { &mut node.roles_of_next } else { &mut node.roles };
        if !roles.contains(&capture.role) {
            roles.push(capture.role);
        }
        if node.name.is_none() {
            node.name.clone_from(&name);
        }
    }
}

/// The name that a match gives its nodes, on one line.
fn name_in(found: &QueryMatch, text: &str) -> Option<String> {
    let on_one_line = |node: &Node| Vec::from_iter(node.text(text).split_whitespace()).join(" ");
    let mut name = found.name_template.map(String::from);
    for (capture_name, node) in &found.captures {
        if capture_name.text == "name" {
            return Some(on_one_line(node));
        }
        if let Some(name) = &mut name
            && let Some(placeholder) = capture_name.text.strip_prefix('_')
        {
            *name = name.replace(&format!("{{{placeholder}}}"), &on_one_line(node));
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(text: &str) -> Option<&'static str> {
        parse(Grammar::of("a.js").unwrap(), text, Detail::Code).err()
    }

    #[test]
    fn text_beyond_a_limit_or_with_an_error_is_not_read() {
        let nested = |depth| "[\n".repeat(depth) + &"]\n".repeat(depth);
        assert_eq!(failure(&nested(150)), None);
        assert_eq!(failure(&nested(100_000)), Some("it is nested too deeply"));
        assert_eq!(failure(&"a;\n".repeat(400_000)), Some("it is larger than 1 MiB"));
        assert_eq!(failure(&"a;".repeat(3000)), Some("it has a line of more than 5,000 bytes"));
        assert_eq!(failure("function ("), Some("the grammar finds a syntax error"));
        assert!(failure("// a\rf();").is_some());

        let decorated = "@a\n".repeat(20_000) + "def f(): pass\n";
        assert_eq!(
            parse(Grammar::of("a.py").unwrap(), &decorated, Detail::Code).err(),
            Some(TOO_SLOW)
        );
    }

    #[test]
    fn valid_syntax_that_a_grammar_rejects_is_read_with_its_workarounds() {
        for (path, text) in [
            ("a.ts", "export type * from 'a';\ntype A<in out T> = import('b').B<T>;"),
            ("a.ts", "interface A {\n  a: string\n  in: string\n  <T>(b: T): C\n  <T>(): C\n}"),
            ("a.rs", "unsafe extern \"C\" { pub safe fn f(); }\nfn g() { let a = str![\"b\"]; }"),
            (
                "a.kt",
                "interface A { fun f(a: Int): Int }\nclass B { companion object { const val C = 1 } }\n",
            ),
        ] {
            assert_eq!(parse(Grammar::of(path).unwrap(), text, Detail::Code).err(), None, "{text}");
        }
    }
}
