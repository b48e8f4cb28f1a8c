//! Describes the files of JavaScript and TypeScript.

mod imports;
mod literal;
mod test_settings;

pub use imports::{files_in_command, imports};
pub use literal::{literal_list, parse_json};
pub use test_settings::test_settings;

use crate::{Language, source, strings};

/// The extensions of JavaScript and TypeScript files, and of components that embed them.
pub const EXTENSIONS: &[&str] =
    &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];

/// The last two are the settings of a pnpm or Yarn workspace, which may have a catalog of versions.
const MANIFESTS: &[&str] =
    &["package.json", "deno.json", "deno.jsonc", "pnpm-workspace.yaml", ".yarnrc.yml"];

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
            "cucumber.js",
        ]),
        ..Language::new(EXTENSIONS, MANIFESTS)
    }
    .with_test_settings(test_settings::FILES)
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

/// The version range with which a manifest depends on a package.
pub fn dependency<'a>(manifest: &'a serde_json::Value, package: &str) -> Option<&'a str> {
    ["devDependencies", "dependencies"].iter().find_map(|list| manifest[list][package].as_str())
}
