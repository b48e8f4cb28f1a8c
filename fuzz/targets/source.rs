//! Checks that the scanners of source code do not panic, and that what they find is in the text.

#![no_main]

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{python::Module, source::LineIndex};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let module = Module::scan(&text);
    for function in &module.functions {
        assert!(module.lines[function.lines.clone()][0].contains(function.name));
    }
    assert!(module.functions.is_sorted_by(|one, next| one.lines.end <= next.lines.start));
    assert!(module.statements.is_sorted_by(|one, next| one.lines.end <= next.lines.start));
    assert!(module.outer_lines().count() <= module.lines.len());

    let lines = LineIndex::new(&text);
    for dialect in [Dialect::Rust, Dialect::Script, Dialect::Jvm, Dialect::Php] {
        let tokens = code::tokens(&text, dialect);
        assert!(tokens.iter().all(|token| text[token.offset..].starts_with(token.text)));
        for line in code::lines_with_code(&lines, &tokens) {
            assert!(line as usize <= module.lines.len() + 1);
        }
    }
});
