//! The changes to settings that call for a full run in JavaScript, C# and Scala.

use crate::support::*;

/// Returns the selection's mode after a `1` in one file has become a `2`.
fn mode_after_edit(files: &[(&str, &str)], edited: &str) -> Value {
    let project = Project::with_files(&[&[("src/a.ts", "f(a < 1);")], files].concat());
    project.replace(edited, "1", "2").select("--base main")["mode"].clone()
}

#[test]
fn a_test_runners_own_file_is_a_test() {
    let project = Project::package();
    for (path, mode) in [
        ("vitest.config.ts", "full"),
        ("vitest.unit.config.mts", "full"),
        ("vitest.setup.ts", "full"),
        ("vitest.workspace.json", "full"),
        ("vite.config.js", "full"),
        ("config/jest.config.base.js", "full"),
        ("jest-setup.js", "full"),
        (".mocharc.yml", "full"),
        ("karma.conf.js", "full"),
        ("spec/support/jasmine.json", "full"),
        ("ava.config.mjs", "full"),
        (".taprc", "full"),
        ("cucumber.json", "full"),
        ("bunfig.toml", "full"),
        ("ci.runsettings", "full"),
        ("Shop.Tests/xunit.runner.json", "full"),
        ("playwright.config.ts", "skip"),
        ("jest-results.json", "skip"),
        ("src/avatar.config.ts", "selected"),
    ] {
        assert_eq!(project.write(path, "f(a < 1);").select("--base main")["mode"], mode, "{path}");
        project.remove(path);
    }
}

#[test]
fn only_the_part_of_a_manifest_for_the_engine_or_the_tests_calls_for_a_full_run() {
    for (path, text, mode) in [
        ("package.json", r#"{"jest": {"testRegex": "1"}}"#, "full"),
        ("package.json", r#"{"scripts": {"test": "npm run a", "a": "mocha -g 1"}}"#, "full"),
        ("package.json", r#"{"scripts": {"test": "mocha", "a": "serve 1"}}"#, "skip"),
        ("package.json", r#"{"overrides": {"@stryker-mutator/core": "1"}}"#, "full"),
        ("package.json", r#"{"workspaces": {"catalog": {"@stryker-mutator/core": "1"}}}"#, "full"),
        ("deno.jsonc", "{\"test\": {\"exclude\": [\"1\"]}, // a\n}", "full"),
        ("pnpm-workspace.yaml", "catalog:\n  '@stryker-mutator/core': 1.0.0", "full"),
        ("pnpm-workspace.yaml", "catalog: {'@stryker-mutator/core': 9.0.0, a: 1.0.0}", "skip"),
        (".yarnrc.yml", "catalogs:\n  a:\n    '@stryker-mutator/core': 1.0.0", "full"),
        ("Directory.Packages.props", "<P Include='Stryker'\n Version='1'/>", "full"),
        ("Directory.Packages.props", "<P Include='Stryker'/><P Version='1'/>", "skip"),
        ("A.csproj", "<VSTestTestCaseFilter>\n1\n</VSTestTestCaseFilter>", "full"),
        ("build.sbt", "Test / testOptions +=\n  Tests.Filter(_ != \"1\")", "full"),
        ("build.sbt", "strykerMutate := Seq(\n  \"1\"\n)", "full"),
        ("build.sbt", "libraryDependencies += \"a\" % \"1\" % Test", "skip"),
    ] {
        assert_eq!(mode_after_edit(&[(path, text)], path), mode, "{text}");
    }
}

#[test]
fn a_file_that_settings_load_is_part_of_them() {
    for (path, text, loaded) in [
        ("stryker.conf.js", "import a from './base.json' with { type: 'json' };", "base.json"),
        ("web/stryker.conf.cjs", "module.exports = require('../shared');", "shared.json"),
        ("stryker.conf.json", r#"{"mochaOptions": {"config": "unit.json"}}"#, "unit.json"),
        ("stryker.conf.json", r#"{"command": "npx playwright test"}"#, "playwright.config.ts"),
        ("vitest.config.ts", "export default { setupFiles: ['./a.setup.ts'] }", "a.setup.ts"),
        (".mocharc.yml", "extends: base.yml", "base.yml"),
        ("package.json", r#"{"scripts": {"m": "stryker run ci.json"}}"#, "ci.json"),
        ("package.json", r#"{"devDependencies": {"@cucumber/cucumber": "9"}}"#, "cucumber.js"),
    ] {
        assert_eq!(mode_after_edit(&[(path, text), (loaded, "1")], loaded), "full", "{text}");
    }
}

#[test]
fn source_that_settings_name_or_import_is_still_source() {
    for (path, text) in [
        ("stryker.conf.json", r#"{"mutate": ["./src/a.ts"]}"#),
        ("vitest.config.ts", "export default { resolve: { alias: { a: './src/a.ts' } } }"),
        ("vitest.setup.ts", "import './src/a';"),
    ] {
        assert_eq!(mode_after_edit(&[(path, text)], "src/a.ts"), "selected", "{text}");
    }
}

#[test]
fn a_folder_that_the_configuration_names_is_source_whatever_its_name() {
    for config in [
        ("stryker.conf.mjs", "export default { mutate: ['{src,scripts}/**/*.ts'] };"),
        ("mutasaurus.ts", "new Mutasaurus({ sourceFiles: ['./scripts/*.ts'] });"),
    ] {
        let files = [("package.json", "{}"), ("scripts/b.ts", "f(b < 1);"), config];
        assert_eq!(mode_after_edit(&files, "scripts/b.ts"), "selected", "{config:?}");
    }
}
