//! `plugin list` and `plugin check`.

use crate::conformance::{Check, Failure, Outcome};
use crate::render::{filters, finish};
use crate::result::Plugin;
use askama::Template;

#[derive(Template)]
#[template(path = "plugins.txt")]
struct List<'a> {
    plugins: &'a [Plugin<'a>],
}

#[derive(Template)]
#[template(path = "conformance.txt")]
struct Conformance<'a> {
    plugin: &'a Plugin<'a>,
    sample: &'a str,
    checks: &'a [(Check, Outcome)],
}

pub fn plugins(plugins: &[Plugin]) -> String {
    finish(&List { plugins })
}

pub fn conformance(plugin: &Plugin, sample: &str, checks: &[(Check, Outcome)]) -> String {
    finish(&Conformance { plugin, sample, checks })
}
