//! Describes the files of JavaScript and TypeScript.

use crate::{Language, source, strings};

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

/// Whether a file is a component that has only markup. The host has no grammar for components.
pub fn is_only_markup(path: &str) -> bool {
    let signs_of_code: &[&str] = match path.rsplit_once('.') {
        Some((_, "vue")) => &["<script"],
        // Svelte's markup can contain expressions too.
        Some((_, "svelte")) => &["<script", "{"],
        _ => return false,
    };
    source::read(path).is_some_and(|text| !signs_of_code.iter().any(|sign| text.contains(sign)))
}
