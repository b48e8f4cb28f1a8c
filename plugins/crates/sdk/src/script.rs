//! Describes the files of JavaScript and TypeScript, and recognises source that computes nothing.

use crate::code::{self, Dialect, Token};
use crate::{Language, strings};

/// The extensions of JavaScript and TypeScript files, and of components that embed them.
pub const EXTENSIONS: &[&str] =
    &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];

/// Describes the source files, tests and manifests of a JavaScript or TypeScript project.
pub fn language() -> Language {
    Language {
        tests: strings(&[
            "*.{test,spec,cy,e2e,e2e-spec,test-d}.*",
            "{setupTests,test-setup,test,*_test}.{js,jsx,ts,mjs,mts,tsx}",
        ]),
        tooling: strings(&[
            "*.{config,conf,setup,workspace}.*",
            ".*rc.*",
            "[gG]{ulp,runt}file.*",
            "**/*.stories.*",
        ]),
        ..Language::new(EXTENSIONS, &["package.json", "deno.json", "deno.jsonc"])
    }
}

/// Whether a file contains only types, re-exports, constants and comments.
pub fn has_nothing_to_mutate(path: &str, source: &str) -> bool {
    match path.rsplit_once('.') {
        Some((stem, "ts" | "mts" | "cts")) if stem.ends_with(".d") => true,
        // Svelte's markup can contain expressions too.
        Some((_, "svelte")) if source.contains('{') => false,
        Some((_, "vue" | "svelte")) => source.split("<script").skip(1).all(|tag| {
            let script = tag.split_once('>').and_then(|(_, rest)| rest.split_once("</script"));
            script.is_some_and(|(script, _)| has_only_declarations(script))
        }),
        _ => has_only_declarations(source),
    }
}

fn has_only_declarations(script: &str) -> bool {
    are_declarations(&code::tokens(script, Dialect::Script))
}

fn are_declarations(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let same_statement = |before: &Token, token: &Token| {
        depth += before.depth_change();
        let continues = matches!(
            before.text,
            "=" | "=>" | "|" | "&" | "," | "?" | ":" | "<" | "extends" | "from"
        ) || matches!(
            token.text,
            "=" | "=>" | "|" | "&" | "?" | ":" | "." | ">" | "{" | "extends" | "from"
        );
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
        ["import" | "type" | "interface" | "declare" | "enum", next, ..] => {
            !matches!(next, "(" | "." | "=" | "[")
        }
        ["namespace", .., "}"] => words
            .iter()
            .position(|word| *word == "{")
            .is_some_and(|at| are_declarations(&statement[at + 1..words.len() - 1])),
        // A class may have only fields without values and methods without bodies.
        ["class", ..] => words.iter().filter(|word| matches!(**word, "{" | "=" | "@")).count() == 1,
        ["export" | "default" | "abstract", ..] => is_declaration(&statement[1..]),
        ["const" | "let" | "var" | "module" | "exports", ..] => {
            let value = words
                .iter()
                .position(|word| *word == "=")
                .map_or(&[][..], |at| &statement[at + 1..]);
            is_constant(value)
        }
        _ => is_constant(statement),
    }
}

/// Whether a value consists of literals and names, alone or in arrays and objects.
fn is_constant(value: &[Token]) -> bool {
    let is_in_type =
        |at: usize| value[..at].iter().any(|token| matches!(token.text, "as" | "satisfies"));
    value.iter().enumerate().all(|(at, token)| {
        let before = at.checked_sub(1).map(|before| value[before].text);
        match token.text {
            "(" => matches!(before, Some("require" | "freeze" | "Symbol")),
            "-" => matches!(before, None | Some("=" | ":" | "," | "[")),
            "<" | ">" | "|" => is_in_type(at),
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
    fn declarations_have_nothing_to_mutate() {
        for source in [
            "// function f() { return 1 }\n",
            "export * from './a.js';\nexport type * from './t.js'\nexport { a as b } from 'c'",
            "import type { A } from 'a'\nexport interface B extends A { f(x: number): void }",
            "export type F =\n  | ((x: number) => void)\n  | Map<\n string,\n number\n>\n\
             export enum E { A = 1 }",
            "'use strict';\nexport const MAX: Limit<1> = -130, NAMES = { a: ['b'] } as const;\n\
             export default MAX",
            "export namespace N { export type A = 1 }\n\
             export abstract class A { abstract f(): void }",
            "export const X = { a: 1 } satisfies Record<string, 1 | 2>",
            "const a = require('a');\nmodule.exports = { a };",
        ] {
            assert!(has_nothing_to_mutate("a.ts", source), "{source}");
        }
    }

    #[test]
    fn code_that_computes_is_mutable() {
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
            assert!(!has_nothing_to_mutate("a.ts", source), "{source}");
        }
    }

    #[test]
    fn a_component_is_judged_by_its_scripts() {
        assert!(has_nothing_to_mutate(
            "a.vue",
            "<template><p/></template><script>export default { name: 'a' }</script>"
        ));
        assert!(!has_nothing_to_mutate("a.vue", "<script setup>const b = a + 1</script>"));
    }
}
