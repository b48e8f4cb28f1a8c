//! What `mutjury init` writes, and the advice for known problems, with the real engines.

use super::real_check::{JAVASCRIPT, PYTHON, RUST, changed_project};
use super::*;

const PYPROJECT: &str = "py/pyproject.toml";

/// Runs `init`, and asserts that `doctor` then finds a working engine.
fn set_up(project: &Project, engine: &str) {
    project.run("init --yes").exits(0);
    let printed = project.run("doctor").exits(0).stdout;
    let is_working = |line: &str| line.contains(engine) && line.contains("they killed");
    assert!(printed.lines().any(is_working), "{printed}");
}

#[test]
#[ignore = "needs Stryker, cargo-mutants and mutmut, so it is left to .ci/run"]
fn the_settings_from_init_give_the_same_survivors_as_our_own() {
    let script = r#"{"type": "module", "scripts": {"test": "vitest run"}}"#;
    let without_mutmut = "[project]\nname = 'a'\n[tool.pytest.ini_options]\npythonpath = ['src']";
    for (sample, engine) in
        [(&JAVASCRIPT, "stryker"), (&RUST, "cargo-mutants"), (&PYTHON, "mutmut")]
    {
        let project = changed_project(sample);
        let expected = project.check("").fails(&["below-threshold"]);
        if engine == "stryker" {
            project.remove("packages/[web]/stryker.config.json");
            project.write("packages/[web]/package.json", script);
        } else if engine == "mutmut" {
            project.write(PYPROJECT, without_mutmut);
        }
        set_up(&project, engine);
        let result = project.check("").fails(&["below-threshold"]);
        assert_eq!(result.pluck("survivors", "id"), expected.pluck("survivors", "id"));
    }
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn init_sets_up_cosmic_ray_for_tests_that_import_from_src() {
    let project = Project::with_files(&[
        ("requirements.txt", ""),
        ("src/fees.py", "def fee(x):\n    return x + 1\n"),
        (
            "tests/test_fees.py",
            "from src.fees import fee\ndef test_fee():\n    assert fee(5) == 6\n",
        ),
    ]);
    set_up(&super::real_engines::with_dependencies(project, "", ""), "cosmic-ray");
}

#[test]
#[ignore = "needs Gradle, so it is left to .ci/run"]
fn init_adds_pit_to_a_gradle_build() {
    let script = "plugins {\n    id 'java'\n}\nrepositories { mavenCentral() }\n\
                  dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2' }\n\
                  test { useJUnitPlatform() }\n";
    let test = "package shop; class FeeTest { @org.junit.jupiter.api.Test void fee() { \
                org.junit.jupiter.api.Assertions.assertEquals(6, Fee.of(5)); } }";
    let project = Project::with_files(&[
        ("settings.gradle", "pluginManagement { repositories { mavenCentral() } }"),
        ("build.gradle", script),
        (
            "src/main/java/shop/Fee.java",
            "package shop; class Fee { static int of(int x) { return x + 1; } }",
        ),
        ("src/test/java/shop/FeeTest.java", test),
    ]);
    let project = with_script_folders(project).with_env(&[("LC_ALL", "C.UTF-8")]);
    project.run("init --yes").exits(0);
    assert!(project.run("doctor").exits(3).stdout.contains("add gradlePluginPortal()"));

    // Maven Central has the plugin, but only the portal has its id.
    let strategy = "pluginManagement { resolutionStrategy.eachPlugin { if (requested.version) \
                    useModule(\"info.solidsoft.gradle.pitest:gradle-pitest-plugin:$requested.version\") }\n";
    set_up(project.replace("settings.gradle", "pluginManagement {", strategy), "pit");
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmuts_own_output_leads_to_the_advice_and_the_advice_works() {
    let project = changed_project(&PYTHON);
    project
        .write("py/data/a.csv", "")
        .write("py/tests/test_data.py", "open('data/a.csv').close()\n");
    project.check("").is_indeterminate(&["tests-red"]).mentions("add \"data\" to `also_copy`");
    project.replace(PYPROJECT, "source_paths", "also_copy = ['data']\nsource_paths");
    project.check("").fails(&["below-threshold"]);

    let test = "import importlib.metadata\nimportlib.metadata.version('shop')\n";
    let result = project.write("py/tests/test_data.py", test).check("");
    result.is_indeterminate(&["tests-red"]).mentions("need the project to be installed");
}

#[test]
#[ignore = "needs mutmut and cosmic-ray, so it is left to .ci/run"]
fn a_limit_on_coverage_kills_no_mutant() {
    let test = "from fees import fee\ndef test_fee():\n    fee(1), fee(5)\n";
    for (file, settings) in [
        ("setup.cfg", "[mutmut]\nsource_paths = src\nalso_copy = pytest.ini\n"),
        ("cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'src'\n"),
    ] {
        let project = Project::with_files(&[
            (file, settings),
            ("requirements.txt", ""),
            (
                "pytest.ini",
                "[pytest]\npythonpath = src\naddopts = --cov=src --cov-fail-under=100\n",
            ),
            ("tests/test_fees.py", test),
        ]);
        let project = super::real_engines::with_dependencies(project, "", "");
        project
            .write("src/fees.py", "def fee(x):\n    if x > 2:\n        return x\n    return x\n");
        assert_eq!(project.check("").fails(&["below-threshold"])["detected"], 0, "{file}");
    }
}
