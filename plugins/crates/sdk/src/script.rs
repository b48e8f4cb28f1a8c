//! JavaScript and TypeScript: their kinds of file, and which source computes nothing.

use crate::code::{self, Dialect, Token};
use crate::{Language, strings};

pub const EXTENSIONS: &[&str] = &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];

pub fn language() -> Language {
    Language {
        tests: strings(&[
            "*.{test,spec,cy,e2e,e2e-spec,test-d}.*",
            "{setupTests,test-setup,test,*_test}.{js,jsx,ts,mjs,mts,tsx}",
        ]),
        tooling: strings(&["*.{config,conf,setup,workspace}.*", ".*rc.*", "[gG]{ulp,runt}file.*", "**/*.stories.*"]),
        ..Language::new(EXTENSIONS, &["package.json", "deno.json", "deno.jsonc"])
    }
}

/// Whether it holds only types, re-exports, constants and comments.
pub fn is_inert(path: &str, source: &str) -> bool {
    match path.rsplit_once('.') {
        Some((stem, "ts" | "mts" | "cts")) if stem.ends_with(".d") => true,
        // Svelte's markup holds expressions too.
        Some((_, "svelte")) if source.contains('{') => false,
        Some((_, "vue" | "svelte")) => source.split("<script").skip(1).all(|tag| {
            let script = tag.split_once('>').and_then(|(_, rest)| rest.split_once("</script"));
            script.is_some_and(|(script, _)| only_declares(script))
        }),
        _ => only_declares(source),
    }
}

fn only_declares(script: &str) -> bool {
    are_declarations(&code::tokens(script, Dialect::Script))
}

fn are_declarations(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let same_statement = |before: &Token, token: &Token| {
        depth += before.nesting();
        let continues = matches!(before.text, "=" | "=>" | "|" | "&" | "," | "?" | ":" | "<" | "extends" | "from")
            || matches!(token.text, "=" | "=>" | "|" | "&" | "?" | ":" | "." | ">" | "{" | "extends" | "from");
        let follows_block = before.text == "}" && token.is_word();
        let continues = continues || matches!(token.text, "-" | "as" | "satisfies");
        depth > 0 || (before.text != ";" && (continues || !(token.starts_line || follows_block)))
    };
    tokens.chunk_by(same_statement).all(is_declaration)
}

fn is_declaration(statement: &[Token]) -> bool {
    let words: Vec<_> = statement.iter().map(|token| token.text).collect();
    match words[..] {
        ["export", "*" | "{", ..] | ["const", "enum", ..] => true,
        ["import" | "type" | "interface" | "declare" | "enum", next, ..] => !matches!(next, "(" | "." | "=" | "["),
        ["namespace", .., "}"] => words
            .iter()
            .position(|word| *word == "{")
            .is_some_and(|at| are_declarations(&statement[at + 1..words.len() - 1])),
        // Fields without values and methods without bodies.
        ["class", ..] => words.iter().filter(|word| matches!(**word, "{" | "=" | "@")).count() == 1,
        ["export" | "default" | "abstract", ..] => is_declaration(&statement[1..]),
        ["const" | "let" | "var" | "module" | "exports", ..] => {
            let value = words.iter().position(|word| *word == "=").map_or(&[][..], |at| &statement[at + 1..]);
            is_constant(value)
        }
        _ => is_constant(statement),
    }
}

/// Literals and names, alone or in arrays and objects.
fn is_constant(value: &[Token]) -> bool {
    let is_typed = |at: usize| value[..at].iter().any(|token| matches!(token.text, "as" | "satisfies"));
    value.iter().enumerate().all(|(at, token)| {
        let before = at.checked_sub(1).map(|before| value[before].text);
        match token.text {
            "(" => matches!(before, Some("require" | "freeze" | "Symbol")),
            "-" => matches!(before, None | Some("=" | ":" | "," | "[")),
            "<" | ">" | "|" => is_typed(at),
            "=" => at >= 2 && value[at - 2].text == ",",
            ")" | "[" | "]" | "{" | "}" | "," | ":" | "." | ";" => true,
            _ => token.is_word() || token.is_plain_string(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_inert() {
        for source in [
            "// function f() { return 1 }\n",
            "export * from './a.js';\nexport type * from './t.js'\nexport { a as b } from 'c'",
            "import type { A } from 'a'\nexport interface B extends A { f(x: number): void }",
            "export type F =\n  | ((x: number) => void)\n  | Map<\n string,\n number\n>\nexport enum E { A = 1 }",
            "'use strict';\nexport const MAX: Limit<1> = -130, NAMES = { a: ['b'] } as const;\nexport default MAX",
            "export namespace N { export type A = 1 }\nexport abstract class A { abstract f(): void }",
            "export const X = { a: 1 } satisfies Record<string, 1 | 2>",
            "const a = require('a');\nmodule.exports = { a };",
        ] {
            assert!(is_inert("a.ts", source), "{source}");
        }
    }

    #[test]
    fn anything_that_computes_is_not() {
        for source in [
            "export const f = (x) => x",
            "export const HOUR = 60 * 60",
            "export const a = b\n  - c",
            "type A = B\nrun()",
            "namespace N { export const f = () => 1 }",
            "interface A {} function f() { return 1 }",
            "export default class { f() { return 1 } }",
            "export const s = `a${b}`",
            "import('a').then(run)",
        ] {
            assert!(!is_inert("a.ts", source), "{source}");
        }
    }

    #[test]
    fn a_component_is_read_by_its_scripts() {
        assert!(is_inert("a.vue", "<template><p/></template><script>export default { name: 'a' }</script>"));
        assert!(!is_inert("a.vue", "<script setup>const b = a + 1</script>"));
    }
}
