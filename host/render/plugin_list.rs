//! The text of `plugin list`.

use super::finish;
use crate::schema::PluginEntry;
use askama::Template;

#[derive(Template)]
#[template(path = "plugins.txt")]
struct PluginList<'a> {
    plugins: &'a [PluginEntry<'a>],
}

pub fn render(plugins: &[PluginEntry]) -> String {
    finish(&PluginList { plugins })
}
