//! The roles that a query can give a node. This is all that the rest of `source` knows of a
//! language.
//!
//! A capture is named after its role in kebab case, as in `@test-code` or `@mutable.comparison`.
//! With `next.` in front, a capture on a prefix gives the role to the declaration that follows.
//! `@name` names the other nodes of its pattern. `(#set! name "{a}.{b}")` builds that name from the
//! captures `@_a` and `@_b`. Any capture that starts with `_` serves only its own pattern.

use crate::model::{Construct, Context, from_name};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Text for people. It has no tokens, unless it is a marker or a directive.
    Comment,
    /// A comment that a compiler or a test framework obeys.
    Directive,
    /// The text of a doc comment, whose markdown code blocks are tests.
    MarkdownDoc,
    /// The text of a doc comment, whose lines that start with `>>>` are tests.
    PromptDoc,
    /// An attribute or an annotation. Like a comment, it may be a marker.
    Attribute,
    /// A node that belongs to the declaration which follows it, as a decorator does.
    Prefix,
    /// A keyword such as `pub`. A function that moves often needs another one.
    Visibility,
    /// A string, in which white space matters.
    String,
    /// A token that a formatter may add or remove. On a larger node, this applies to the node's own
    /// punctuation, such as its quotes or its parentheses.
    Formatting,
    /// A node whose own punctuation always matters, like the comma of a tuple with one item.
    Verbatim,
    /// A statement in a language in which a line break can end one.
    Statement,
    /// A block that only its indentation delimits.
    IndentedBlock,
    /// A function with a body. One without a name counts as part of the function around it.
    Function,
    /// A class or the like, whose name is part of its functions' names.
    Owner,
    /// A namespace. Its name is part of its functions' names, but a function may move out of it.
    Module,
    /// The declaration of a module whose code is in another file.
    ModuleFile,
    /// A prefix whose name is the path of that file.
    ModulePath,
    /// Code in which no engine mutates anything, such as a type or an import.
    Inert,
    /// Code that is compiled only for tests, in a file that may also have production code.
    TestCode,
    #[serde(skip)]
    Mutable(Construct),
    #[serde(skip)]
    Context(Context),
    #[serde(skip)]
    Test(TestRole),
}

/// What a statement of test code is. If a statement has several of these roles, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestRole {
    /// Code that can switch off or alter other tests, wherever it stands: `.only`, a module mock.
    AffectsOthers,
    /// Code that runs for, or applies to, each test of its file or its group.
    Hook,
    /// The start of a file, such as its package clause.
    Header,
    Case,
    /// A statement that contains cases, such as a class or a `describe`.
    Group,
    Import,
    /// A helper that a test in any file gets just by naming it.
    Fixture,
    /// A declaration that does nothing until a test uses it.
    Helper,
    /// The node whose children are the statements of a group.
    Body,
    /// One of the names that an import brings in.
    ImportItem,
    /// An attribute that decides whether the code which has it is compiled.
    Condition,
}

/// What a capture's name stands for.
#[derive(Clone, Copy)]
pub struct Capture {
    pub role: Role,
    /// Whether the role is for the declaration that follows the captured prefix.
    pub is_for_next: bool,
}

impl Capture {
    pub fn named(name: &str) -> Option<Self> {
        let role_name = name.strip_prefix("next.").unwrap_or(name);
        let role = match role_name.split_once('.') {
            Some(("mutable", construct)) => Role::Mutable(from_name(construct)?),
            Some(("context", context)) => Role::Context(from_name(context)?),
            Some(("test", role)) => Role::Test(from_name(role)?),
            _ => from_name(role_name)?,
        };
        Some(Self { role, is_for_next: role_name != name })
    }
}
