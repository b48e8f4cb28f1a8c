//! Finds the tests in doc comments. Each is returned as its code, so that a change to the prose
//! around it is no change to the test.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// The words after a fence with which rustdoc still runs the block. With any other word the block
/// is in another language, ignored, or only compiled, and so cannot kill a mutant.
const RUNNING_ATTRIBUTES: &[&str] =
    &["rust", "should_panic", "edition", "test_harness", "standalone_crate", "ignore-"];

/// Whether a page of documentation no longer has an example that rustdoc or Python's doctest would
/// run, if the project tells them to read that page.
pub fn has_lost_example(old: &str, new: &str) -> bool {
    let examples = |text: &str| {
        let lines = Vec::from_iter(text.lines());
        let prompts =
            lines.split(|line| line.trim().is_empty()).map(|paragraph| paragraph.join("\n"));
        Vec::from_iter(prompts.filter(|text| text.contains(">>> ")).chain(in_markdown(&lines)))
    };
    let remaining = examples(new);
    examples(old).iter().any(|example| !remaining.contains(example))
}

/// The code blocks that rustdoc runs. `lines` are one doc comment's, without the comment signs.
pub fn in_markdown(lines: &[&str]) -> Vec<String> {
    let text = without_common_indent(lines);
    let mut tests = Vec::new();
    let mut current = None;
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => current = Some(String::new()),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(attributes)))
                if is_run(&attributes) =>
            {
                current = Some(format!("{attributes}\n"));
            }
            Event::Text(code) => {
                if let Some(test) = &mut current {
                    test.push_str(&code);
                }
            }
            Event::End(TagEnd::CodeBlock) => tests.extend(current.take()),
            _ => {}
        }
    }
    tests
}

fn is_run(attributes: &str) -> bool {
    let mut words = attributes.split([',', ' ']).filter(|word| !word.is_empty());
    words.all(|word| RUNNING_ATTRIBUTES.iter().any(|known| word.starts_with(known)))
}

/// The examples of one docstring, with their expected output. They share their variables, so
/// together they are one test.
pub fn after_prompts(docstring: &str) -> Option<String> {
    let mut example_lines = Vec::new();
    let mut is_in_example = false;
    for line in docstring.lines() {
        let content = line.trim();
        is_in_example = content.starts_with(">>>") || (is_in_example && !content.is_empty());
        if is_in_example {
            example_lines.push(line);
        }
    }
    if example_lines.is_empty() { None } else { Some(without_common_indent(&example_lines)) }
}

fn without_common_indent(lines: &[&str]) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let with_text = lines.iter().filter(|line| !line.trim().is_empty());
    let common = with_text.map(indent).min().unwrap_or(0);
    let shifted = lines.iter().map(|line| line.get(common..).unwrap_or_default().trim_end());
    Vec::from_iter(shifted).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(text: &str) -> Vec<String> {
        in_markdown(&Vec::from_iter(text.lines()))
    }

    #[test]
    fn only_the_blocks_that_rustdoc_runs_are_tests() {
        let text =
            " Adds.\n ```\n a();\n ```\n ```text\n b\n ```\n ```rust,ignore\n c\n ```\n\n     d();";
        assert_eq!(markdown(text), ["\na();\n", "d();"]);
        assert_ne!(markdown("```\na();\n```"), markdown("```should_panic\na();\n```"));
    }

    #[test]
    fn an_example_ends_at_a_blank_line() {
        let docstring = "Adds.\n\n    >>> f(1)\n    2\n\n    More.\n    >>> f(2)\n    3\n    ";
        assert_eq!(after_prompts(docstring).unwrap(), ">>> f(1)\n2\n>>> f(2)\n3");
        assert_eq!(after_prompts("Shifts with a >>> b."), None);
    }
}
