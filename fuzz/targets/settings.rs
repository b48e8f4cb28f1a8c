//! Checks that the readers of settings, of test scripts and of Stryker's globs do not panic or hang.

#![no_main]
#![allow(dead_code)]

#[path = "../../plugins/crates/pit/src/build_file/mod.rs"]
mod build_file;
#[path = "../../plugins/crates/mutmut/src/ini.rs"]
mod ini;
#[path = "../../plugins/crates/gremlins/src/line_directive.rs"]
mod line_directive;
#[path = "../../plugins/crates/stryker/src/minimatch/mod.rs"]
mod minimatch;
#[path = "../../plugins/crates/stryker/src/test_runner.rs"]
mod test_runner;

use mutjury_sdk::{advise, python, script};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    for path in ["package.json", "vitest.config.ts", ".mocharc.yml"] {
        script::imports(path, &text);
        script::test_settings(path, &text);
    }
    test_runner::TestRunner::from_scripts(&serde_json::json!({"scripts": {"test": text}}));
    advise::Version::find(&text);
    script::literal_list(&text, "mutate");
    for path in ["pyproject.toml", "setup.cfg"] {
        python::project::pytest_settings(path, &text);
        python::project::pytest_imports(path, &text);
    }
    for path in ["pom.xml", "build.gradle"] {
        build_file::settings(path, &text);
        build_file::test_settings(path, &text);
        build_file::imports(path, &text);
    }
    build_file::maven::modules(&text);
    build_file::maven::pit_declarations(&text);
    ini::section(&text, "mutmut");
    line_directive::hides_all_operators("a.go", &text);

    if let Some((pattern, path)) = text.split_once('\n') {
        python::project::fnmatch(pattern, path);
        if let Some(glob) = minimatch::Glob::parse(pattern) {
            glob.matches(path);
        }
    }
});
