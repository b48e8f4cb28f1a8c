//! A parsed file as statements and expressions, which look the same in every language.

mod calls;
mod code;
mod described;
mod edit;
mod errors;
mod functions;
mod kinds;
mod statements;
mod text;

pub use calls::{Call, is_one_of, words_of};
pub use code::{Code, boolean_in, is_null, number_in, on_one_line};
pub use described::DescribedMutants;
pub use edit::Edit;
pub use errors::{error_with_message, is_text, makes_error};
pub use functions::Function;
pub use kinds::Kind;
pub use statements::{Arm, Assignment, Branching, statements_of};
pub use text::{MutatedText, SourceText, is_name_character};

use super::languages::Grammar;
use super::parse::{self, Detail, QueriedTree};
use foldhash::HashMap;
use std::cell::OnceCell;
use std::ops::Range;

/// Most languages write simple expressions as JavaScript does.
const FALLBACK_PATH: &str = "fragment.js";
/// A longer fragment is not parsed, because recovering from its syntax errors may be slow.
const MAX_FRAGMENT_BYTES: usize = 400;

pub struct ParsedSource {
    text: String,
    grammar: &'static Grammar,
    language: tree_sitter::Language,
    queried: QueriedTree,
    /// The indices of the nodes that are names, by their text.
    names: OnceCell<HashMap<String, Vec<usize>>>,
}

impl ParsedSource {
    /// Returns `None` if the language has no grammar, or if the text has a syntax error or exceeds
    /// a limit.
    pub fn new(path: &str, text: &str) -> Option<Self> {
        Self::parse(Grammar::of(path)?, text, Detail::Code)
    }

    /// Reads a piece of code that need not be complete or valid.
    pub fn of_fragment(path: &str, text: &str) -> Option<Self> {
        if text.len() > MAX_FRAGMENT_BYTES {
            return None;
        }
        let grammar = Grammar::of(path).or(Grammar::of(FALLBACK_PATH))?;
        Self::parse(grammar, text, Detail::DespiteErrors)
    }

    fn parse(grammar: &'static Grammar, text: &str, detail: Detail) -> Option<Self> {
        // Some grammars reject a file whose last line has no line feed.
        let text = format!("{text}\n");
        let queried = parse::parse(grammar, &text, detail).ok()?;
        Some(Self { text, grammar, language: grammar.language(), queried, names: OnceCell::new() })
    }

    /// The smallest piece of code that contains these bytes.
    pub fn code_around(&self, bytes: &Range<usize>) -> Code<'_> {
        Code::new(self, self.queried.tree.node_around(bytes))
    }

    /// Each piece of code that starts in these bytes, in order.
    pub fn code_starting_in(
        &self,
        bytes: &Range<usize>,
    ) -> impl Iterator<Item = Code<'_>> + use<'_> {
        self.queried.tree.nodes_starting_in(bytes).map(|node| Code::new(self, node))
    }

    /// The text of each comment that starts in these bytes.
    pub fn comments_in(&self, bytes: &Range<usize>) -> impl Iterator<Item = &str> + use<'_> {
        self.code_starting_in(bytes)
            .filter(|code| code.is_comment())
            .map(|code| code.text().trim_end())
    }

    /// The text of these bytes, without the comments that start in them.
    pub fn without_comments(&self, bytes: &Range<usize>) -> String {
        let mut text = String::new();
        let mut offset = bytes.start;
        for comment in self.code_starting_in(bytes).filter(|code| code.is_comment()) {
            text.push_str(self.text.get(offset..comment.bytes().start).unwrap_or_default());
            offset = comment.bytes().start + comment.text().trim_end().len();
        }
        text + self.text.get(offset..bytes.end).unwrap_or_default()
    }

    /// Every place in the file at which a name is written, in order.
    pub fn mentions_of(&self, name: &str) -> impl Iterator<Item = Code<'_>> + use<'_> {
        self.mentions_in(name, 0..self.text.len())
    }

    /// Those of [`Self::mentions_of`] that start in these bytes.
    pub fn mentions_in(
        &self,
        name: &str,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = Code<'_>> + use<'_> {
        let code_at = |index: &usize| Code::new(self, self.queried.tree.node(*index));
        let indices =
            self.names.get_or_init(|| self.index_names()).get(name).map_or(&[][..], Vec::as_slice);
        let first = indices.partition_point(|index| code_at(index).bytes().start < bytes.start);
        indices[first..].iter().map(code_at).take_while(move |code| code.bytes().start < bytes.end)
    }

    /// Whether any value can serve as a condition in the file's language.
    pub fn coerces_conditions(&self) -> bool {
        self.grammar.coerces_conditions
    }

    fn index_names(&self) -> HashMap<String, Vec<usize>> {
        let mut names: HashMap<_, Vec<_>> = HashMap::default();
        for node in self.queried.tree.nodes() {
            let code = Code::new(self, node);
            if code.kind() == Kind::Name {
                names.entry(code.text().into()).or_default().push(node.index);
            }
        }
        names
    }
}
