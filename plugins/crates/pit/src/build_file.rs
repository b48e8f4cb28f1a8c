//! PIT's part of a Maven or Gradle build, which spans many lines that do not name it.

use mutjury_sdk::code::{self, Dialect};

pub fn settings(path: &str, text: &str) -> String {
    let blocks = if path.ends_with(".xml") { maven_plugins(text) } else { gradle_blocks(text) };
    let parts = blocks.into_iter().chain(text.lines().filter(|line| names_pit(line)));
    Vec::from_iter(parts.flat_map(str::split_whitespace)).join(" ")
}

fn maven_plugins(pom: &str) -> Vec<&str> {
    let plugins = pom.split("<plugin>").skip(1).filter_map(|rest| rest.split("</plugin>").next());
    plugins.filter(|plugin| names_pit(plugin)).collect()
}

/// Each block that opens on a line that names PIT.
fn gradle_blocks(script: &str) -> Vec<&str> {
    let tokens = code::tokens(script, Dialect::Jvm);
    let line_before = |offset: usize| script[..offset].rsplit('\n').next().unwrap_or_default();
    let opening = (0..tokens.len()).filter(|&at| tokens[at].text == "{" && names_pit(line_before(tokens[at].offset)));
    opening.map(|at| &script[tokens[at].offset..tokens[code::past_group(&tokens, at) - 1].offset]).collect()
}

fn names_pit(text: &str) -> bool {
    text.to_lowercase().split(|letter: char| !letter.is_alphanumeric()).any(|word| word.starts_with("pitest"))
}
