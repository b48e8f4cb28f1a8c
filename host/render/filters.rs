//! The filters that the templates of the formats can use.

pub use crate::diagnostics::filters::*;

use super::escape;
use crate::terminal::escape::visible;
use askama::filters::Safe;
use askama::{Result, Values};
use std::fmt::Display;

/// Text as a markdown code span.
#[askama::filter_fn]
pub fn code(text: impl Display, _: &dyn Values) -> Result<Safe<String>> {
    Ok(Safe(escape::code_span(&text.to_string())))
}

/// Text as a markdown code span in a table.
#[askama::filter_fn]
pub fn cell(text: impl Display, _: &dyn Values) -> Result<Safe<String>> {
    Ok(Safe(escape::cell(&text.to_string())))
}

/// Text for one line of a fenced code block. The template must put a sign before it, so that the
/// text cannot close the block.
#[askama::filter_fn]
pub fn fenced(text: impl Display, _: &dyn Values) -> Result<Safe<String>> {
    Ok(Safe(visible(&text.to_string()).to_string()))
}
