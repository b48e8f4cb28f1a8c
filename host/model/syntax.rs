//! The kinds of code that mutjury tells apart in every language. Queries find them in source, and
//! plugins name them to say what their engines mutate.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// A kind of code that some engine mutates.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    /// A function's body or another block that is not empty.
    Body,
    Arithmetic,
    Comparison,
    /// `&&`, `||` and their like.
    Logical,
    Bitwise,
    /// An assignment that also computes, such as `+=`.
    Assignment,
    Unary,
    /// A choice between paths, such as an `if`.
    Branch,
    Loop,
    Call,
    Number,
    Boolean,
    /// Any other value that is written out: a string, a regular expression, a list or an object.
    Literal,
    /// Something that only the engines of one language mutate, such as a decorator or a `break`.
    Other,
}

/// A kind of place in which some engine mutates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Context {
    DecoratedClass,
    DecoratedFunction,
    Decorator,
    DefaultImpl,
    MethodNamedNew,
    NestedClass,
    OutsideMethod,
    ProtocolClass,
    StaticInitializer,
    /// An item that is marked simply as a test or as only for tests.
    Test,
    TypeAssertion,
    UnsafeFunction,
}

impl Construct {
    /// Whether the construct decides or computes something, which an accessor does not.
    pub fn is_logic(self) -> bool {
        use Construct::*;
        matches!(self, Arithmetic | Comparison | Logical | Bitwise | Assignment | Branch | Loop)
    }
}

/// The variant of an enum that has this name in a query or in a plugin's description.
pub fn from_name<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}
