//! Finds the files that a configuration loads: its imports, and the values of certain keys.

use super::literal::unquoted;
use super::test_settings;
use crate::code::{self, Dialect, Token};
use crate::path;
use serde_json::Value;

/// The keys whose values Stryker or a test runner loads as settings or as code.
const LOADING_KEYS: &str = "appendPlugins config configFile environment extends file filter \
    globalSetup globalTeardown helpers import importMap jasmineConfigFile opts plugins preload \
    preset projects require requires resolver runner setupFiles setupFilesAfterEnv \
    testEnvironment testRunner testSequencer tsconfigFile workspace";
/// The keys whose values are a command, or the arguments of one.
const COMMAND_KEYS: &str = "buildCommand command nodeArgs nodeArguments testRunnerNodeArgs";
/// The words of a command that are followed by a file to load or to run.
const LOADING_WORDS: &str = "--config -c --require -r --import --preload node tsx sh bash run";
/// The test runners that matter to a mutant only if a command starts them.
const COMMAND_RUNNERS: &[&str] = &["playwright", "cypress"];
/// The extensions that a path may leave out.
const EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "ts", "mts", "cts", "json"];

/// Lists the files that a configuration in JavaScript, JSON or TOML may load, from its own folder.
/// Of a manifest, only the test runners' settings count.
pub fn imports(path: &str, text: &str) -> Vec<String> {
    let Some(mut members) = test_settings::members(path, text) else { return loaded_files(text) };
    let scripts = members.remove("scripts").unwrap_or_default();
    let mut files = files_in_command(&scripts.to_string());
    files.extend(loaded_files(&Value::Object(members).to_string()));
    // This name is Cucumber's configuration only in the folder of a package.
    if text.contains("@cucumber/cucumber") {
        files.push("cucumber.js".into());
    }
    files
}

/// Lists the files that a shell command may load or run.
pub fn files_in_command(command: &str) -> Vec<String> {
    let words = command.split(|character: char| " \n=&|;\"'\\".contains(character));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut files = Vec::new();
    for pair in words.windows(2) {
        if has_word(LOADING_WORDS, pair[0]) {
            files.extend(candidates(pair[1]));
        }
    }
    for runner in COMMAND_RUNNERS.iter().filter(|runner| words.contains(runner)) {
        files.extend(candidates(&format!("{runner}.config")));
    }
    files
}

fn loaded_files(text: &str) -> Vec<String> {
    let tokens = code::tokens(text, Dialect::Script);
    let jest_root = values_of(&tokens, "rootDir").into_iter().flatten().next().unwrap_or(".");
    let mut files = Vec::new();
    for specifier in specifiers(&tokens) {
        files.extend(candidates(specifier));
        if !path::file_name(specifier).trim_matches('.').contains('.') {
            files.extend(candidates(&format!("{}/index", specifier.trim_end_matches('/'))));
        }
    }
    for value in values_of(&tokens, LOADING_KEYS).into_iter().flatten() {
        match value.strip_prefix("<rootDir>/") {
            Some(file) => files.extend(candidates(&format!("{jest_root}/{file}"))),
            None => files.extend(candidates(value)),
        }
    }
    for words in values_of(&tokens, COMMAND_KEYS) {
        files.extend(files_in_command(&words.join(" ")));
    }
    files
}

/// Returns the relative paths that a script imports, requires, or reads as a file.
fn specifiers<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut specifiers = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_plain_string()) {
        let text = unquoted(token);
        let before = |distance| index.checked_sub(distance).map_or("", |at| tokens[at].text);
        let is_import = matches!(before(1), "from" | "import")
            || (before(1) == "(" && matches!(before(2), "import" | "require"));
        let is_read = before(1) == "(" && before(2) == "readFileSync";
        if is_read || (is_import && text.starts_with('.')) {
            specifiers.push(text);
        }
    }
    specifiers
}

/// Returns the strings in each value that is given to one of the keys.
fn values_of<'a>(tokens: &[Token<'a>], keys: &str) -> Vec<Vec<&'a str>> {
    let mut values = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        if matches!(pair[1].text, ":" | "=") && has_word(keys, unquoted(&pair[0])) {
            values.push(strings_in_value(&tokens[index + 2..]));
        }
    }
    values
}

/// Returns the strings of the expression that the tokens start with. An object in it is skipped,
/// because that has keys of its own.
fn strings_in_value<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut strings = Vec::new();
    let (mut index, mut depth) = (0, 0);
    while let Some(token) = tokens.get(index) {
        let starts_statement = index > 0 && token.starts_line && !matches!(token.text, "?" | ":");
        if depth == 0 && (starts_statement || matches!(token.text, "," | ";" | ")" | "]" | "}")) {
            break;
        }
        if token.text == "{" {
            index = code::index_after_group(tokens, index);
            continue;
        }
        if token.is_plain_string() {
            strings.push(unquoted(token));
        }
        depth += token.depth_change();
        index += 1;
    }
    strings
}

/// Returns the files that a path may stand for. A bare name is that of a package or of an option.
fn candidates(path: &str) -> Vec<String> {
    let is_path = path.contains(['.', '/']) && !path.starts_with(['/', '@']) && !path.contains('*');
    // A configuration reads its manifest for a name or a version, which affect no mutant.
    if !is_path || path::file_name(path) == "package.json" {
        return Vec::new();
    }
    let path = path.trim_start_matches("./");
    let mut files = vec![path.to_owned()];
    match path.rsplit_once('.') {
        // TypeScript's imports name the compiled file.
        Some((stem, extension @ ("js" | "mjs" | "cjs"))) => {
            files.push(format!("{stem}.{}", extension.replace('j', "t")));
        }
        Some((_, extension)) if EXTENSIONS.contains(&extension) => {}
        _ => files.extend(EXTENSIONS.iter().map(|extension| format!("{path}.{extension}"))),
    }
    files
}

fn has_word(words: &str, wanted: &str) -> bool {
    words.split(' ').any(|word| word == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loads(path: &str, text: &str, file: &str) -> bool {
        imports(path, text).iter().any(|found| found == file)
    }

    #[test]
    fn imports_and_the_values_of_loading_keys_are_found() {
        for (text, file) in [
            ("import a from '../a.json' with { type: 'json' };", "../a.json"),
            ("export * from './a.mjs'", "a.mts"),
            ("module.exports = { ...require('./a.base') }", "a.base.cjs"),
            ("await import('./a')", "a/index.js"),
            ("{ setupFiles: [resolve(__dirname, 'a.ts'), './b.ts'] }", "b.ts"),
            ("{ rootDir: '..', globalSetup: '<rootDir>/a.js' }", "../a.js"),
            ("{ jest: { config: { preset: './a.js' } } }", "a.js"),
            (r#"{"commandRunner": {"command": "npx playwright test"}}"#, "playwright.config.ts"),
            ("[test]\npreload = './a.ts'\nroot = 'b.ts'", "a.ts"),
        ] {
            assert!(loads("config", text, file), "{text}");
        }
    }

    #[test]
    fn aliases_targets_and_packages_are_not_loaded_as_settings() {
        let text = "import a from 'a.js'; import b from './package.json'; // import './c.ts'\n\
                    export default { plugins: [d({ entry: './d.ts' })], testRunner: 'jest', \
                    alias: { e: './e.ts' }, mutate: ['f.ts'] }";
        assert_eq!(imports("config", text), Vec::<String>::new());
    }

    #[test]
    fn only_the_test_settings_of_a_manifest_load_files() {
        let manifest = r#"{"exports": {"require": "./a.js"}, "mocha": {"require": "./b.js"},
            "scripts": {"test": "mocha --config=c.yml", "start": "node d.js"}}"#;
        let loaded =
            ["a.js", "b.js", "c.yml", "d.js"].map(|file| loads("package.json", manifest, file));
        assert_eq!(loaded, [false, true, true, false]);
    }
}
