//! Extracts PIT's settings from a Maven or Gradle build file. The settings span many lines that do
//! not mention PIT.

use mutjury_sdk::code::{self, Dialect};

/// Returns the blocks and the lines that mention PIT, with their white space normalised.
pub fn settings(path: &str, text: &str) -> String {
    let mut parts = if path.ends_with(".xml") { maven_plugins(text) } else { gradle_blocks(text) };
    parts.extend(text.lines().filter(|line| mentions_pit(line)));
    let words: Vec<_> = parts.into_iter().flat_map(str::split_whitespace).collect();
    words.join(" ")
}

/// Returns the contents of each `<plugin>` element that mentions PIT.
fn maven_plugins(pom: &str) -> Vec<&str> {
    let plugins = pom.split("<plugin>").skip(1).filter_map(|rest| rest.split("</plugin>").next());
    plugins.filter(|plugin| mentions_pit(plugin)).collect()
}

/// Returns each block whose opening brace follows a mention of PIT on the same line.
fn gradle_blocks(script: &str) -> Vec<&str> {
    let tokens = code::tokens(script, Dialect::Jvm);
    let mut blocks = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.text != "{" {
            continue;
        }
        let line_before_brace = script[..token.offset].rsplit('\n').next().unwrap_or_default();
        if mentions_pit(line_before_brace) {
            let closing_brace = tokens[code::index_after_group(&tokens, index) - 1];
            blocks.push(&script[token.offset..closing_brace.offset]);
        }
    }
    blocks
}

fn mentions_pit(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|character: char| !character.is_alphanumeric());
    words.any(|word| word.starts_with("pitest"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pits_block_of_a_gradle_script_is_kept() {
        let script = "apitest {\n  a = 1\n}\npitest {\n  threads   = 4\n}\n";
        assert_eq!(settings("build.gradle", script), "{ threads = 4 pitest {");
    }
}
