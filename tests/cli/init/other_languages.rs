//! What `init` sets up for Rust, Go and the JVM.

use super::*;

#[test]
fn a_crate_and_a_go_module_need_only_their_engine_installed() {
    for (files, program, command) in [
        (CARGO, "cargo-mutants", "cargo install --locked cargo-mutants@"),
        (GO, "gremlins", "go install github.com/go-gremlins/gremlins/cmd/gremlins@"),
    ] {
        let project = project_with(files);
        assert!(project.init("").commands()[0].starts_with(command));
        assert_eq!(project.changed_files(), [""; 0]);
        assert_eq!(project.install_script(program, "").init("").commands(), [""; 0]);
    }
}

#[test]
fn an_old_rust_builds_the_engine_with_the_stable_one() {
    let output = project_with(CARGO).has_runtime("rustc", "rustc 1.75.0").init("");
    assert!(output.commands()[0].starts_with("rustup run --install stable cargo install"));
}

#[test]
fn a_workspace_gets_the_settings_that_its_tests_need() {
    let project = project_with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['core', 'app']\n"),
        ("core/Cargo.toml", "[package]\nname = 'core'\n[features]\nextra = []\n"),
        ("core/src/lib.rs", "#![deny(warnings)]\npub fn is_big(x: u8) -> bool { x > 1 }\n"),
        ("app/Cargo.toml", "[package]\nname = 'app'\n[dependencies]\ncore.path = '../core'\n"),
        ("app/src/lib.rs", "pub fn one() -> u8 { 1 }\n"),
        ("app/tests/all.rs", "#[test]\nfn all() {}\n"),
        (".github/workflows/ci.yml", "run: cargo test --all-features"),
    ]);
    project.init("");
    assert_eq!(
        toml::from_str::<Value>(&project.read(".cargo/mutants.toml")).unwrap(),
        json!({"test_workspace": true, "cap_lints": true, "all_features": true})
    );
}

#[test]
fn a_workspace_whose_code_runs_during_the_build_gets_a_limit_on_the_build() {
    let workspace = "[workspace]\n[build-dependencies]\nother.path = 'other'";
    let const_fn = "#![deny(warnings)]\npub const fn one() -> u8 { 1 }";
    for (settings, source) in [("[lib]\nproc-macro = true", ""), (workspace, ""), ("", const_fn)] {
        let project = project_with(CARGO);
        project.append("Cargo.toml", settings).write("src/more.rs", source);
        if settings == workspace {
            project.write("other/Cargo.toml", "[package]\nname = 'other'");
            project.write("other/src/lib.rs", CARGO[1].1);
        }
        project.init("");
        let command = ["cargo", "mutants", "--build-timeout=300", "{args}"];
        assert_eq!(
            toml::from_str::<Value>(&project.read("mutjury.toml")).unwrap(),
            json!({"engine": [{"name": "cargo-mutants", "command": command}]})
        );

        project.write("mutjury.toml", "engine = [{ name = 'cargo-mutants' }]").commit().init("");
        assert_eq!(project.changed_files(), [""; 0]);
    }
}

#[test]
fn a_maven_build_gets_one_entry_for_all_its_modules_and_keeps_its_poms() {
    let project = project_with(&[
        (
            "jvm/pom.xml",
            "<project><modules><module>a</module><module>b</module></modules></project>",
        ),
        ("jvm/a/pom.xml", "<project></project>"),
        ("jvm/a/src/main/java/A.java", JAVA_CLASS),
        ("jvm/b/pom.xml", "<project></project>"),
        ("jvm/b/src/main/java/A.java", JAVA_CLASS),
    ]);
    assert_eq!(project.init("").commands(), [""; 0]);
    assert_eq!(project.changed_files(), ["mutjury.toml"]);
    assert_eq!(project.read("mutjury.toml"), "[[engine]]\nname = \"pit\"\nroot = \"jvm\"\n");
    project.has_runtime("java", "java version \"1.8.0_402\"").init("").mentions("Java 11 or later");
}

#[test]
fn a_gradle_script_gets_the_plugin_in_its_own_indent() {
    let project = project_with(&[("src/main/java/A.java", JAVA_CLASS)]);
    project.write("build.gradle.kts", "plugins {\n\tjava\n}\ntasks.test { useJUnitPlatform() }\n");
    project.commit().init("");
    assert_eq!(project.changed_files(), ["build.gradle.kts"]);
    assert_eq!(
        project.read("build.gradle.kts"),
        "plugins {\n\tid(\"info.solidsoft.pitest\") version \"1.15.0\"\n\tjava\n}\n\
         tasks.test { useJUnitPlatform() }\n\npitest {\n\tjunit5PluginVersion.set(\"1.2.1\")\n}\n"
    );

    project.write("build.gradle.kts", "apply(plugin = \"java\")\n").commit();
    project.run("init --yes --ci github").is_usage_error("cannot add PIT to build.gradle.kts");
    assert_eq!(project.changed_files(), [""; 0]);
}
