//! The scanners of source code do not panic, and what they find lies within the text.

#![no_main]

use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{python::Module, script, source::Lines};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let module = Module::scan(&text);
    assert!(module.functions.iter().all(|it| module.lines[it.lines.clone()][0].contains(it.name)));
    assert!(module.functions.is_sorted_by(|one, next| one.lines.end <= next.lines.start));
    assert!(module.statements.is_sorted_by(|one, next| one.lines.end <= next.lines.start));
    assert!(module.outer_lines().count() <= module.lines.len());
    if !text.contains('\r') {
        assert_eq!(Module::scan(&text.replace('\n', "\r\n")).is_inert(), module.is_inert());
    }

    let lines = Lines::new(&text);
    for dialect in [Dialect::Rust, Dialect::Script, Dialect::Jvm, Dialect::Php] {
        let tokens = code::tokens(&text, dialect);
        assert!(tokens.iter().all(|token| text[token.offset..].starts_with(token.text)));
        assert!(code::lines_with_code(&lines, &tokens).iter().all(|line| *line as usize <= module.lines.len() + 1));
    }
    for path in ["a.ts", "a.vue"] {
        script::is_inert(path, &text);
    }
});
