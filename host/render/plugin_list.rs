//! The text of `plugin list`.

use super::finish;
use crate::schema::PluginEntry;
use askama::Template;

#[derive(Template)]
#[template(path = "plugins.txt")]
struct PluginListText<'a> {
    plugins: &'a [PluginEntry<'a>],
}

pub fn render(plugins: &[PluginEntry]) -> String {
    finish(&PluginListText { plugins })
}
