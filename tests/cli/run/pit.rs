//! Where PIT is found and how it is started, with scripts in place of Maven and Gradle.

use super::*;

const SOURCE: &str = "package a;\nclass A { int f(int n) { return n + 1; } }\n";
const PLUGIN: &str =
    "<build><plugins><plugin><artifactId>pitest-maven</artifactId></plugin></plugins></build>";
const RUN: &str = "process-test-classes|org.pitest:pitest-maven:mutationCoverage";

/// A build in `app` with the modules `web` and `lib/core`, of which only the second has changed.
fn maven_modules(in_top_pom: &str) -> Project {
    let modules = "<modules><module>web</module><module>./lib/core/</module></modules>";
    let project = with_script_folders(Project::with_files(&[
        ("app/pom.xml", &format!("<project>{modules}{in_top_pom}</project>")),
        ("app/web/pom.xml", "<project/>"),
        ("app/web/src/main/java/a/A.java", SOURCE),
        ("app/lib/core/pom.xml", "<project/>"),
    ]));
    project.write("app/lib/core/src/main/java/a/A.java", SOURCE);
    project
}

/// A script that writes one result for the changed file if it is asked to run PIT.
fn writes_result(status: &str) -> String {
    let path = "lib/core/src/main/java/a/A.java";
    let mutant =
        format!("{path}\\t{status}\\ta.A\\tf\\t(I)I\\t2\\tMath\\t5\\tother\\t1\\ta.T.t(a.T)\\t");
    format!(
        "case \"$*\" in *mutationCoverage|*mutjuryPit) \
         printf 'mutant\\t{mutant}\\n' >> mutjury.pit/results.tsv; esac"
    )
}

#[test]
fn a_maven_build_that_has_pit_is_run_from_its_top_in_the_changed_modules() {
    let project = maven_modules(PLUGIN);
    project.install_script("mvn", &writes_result("SURVIVED"));
    let result = project.check("").fails(&["below-threshold"]).warns(&[]);
    assert_eq!(result.pluck("survivors", "file"), json!(["app/lib/core/src/main/java/a/A.java"]));
    let last = project.take_calls().pop().unwrap();
    assert!(last.ends_with(&format!("|--projects=./lib/core|--also-make|{RUN}")), "{last}");
}

#[test]
fn the_wrapper_and_the_profile_with_pit_are_used() {
    let other = "<profile><id>fast</id></profile>";
    let project = maven_modules(&format!(
        "{PLUGIN}<profiles>{other}<profile>{PLUGIN}<id>pit</id></profile></profiles>"
    ));
    project.install_script_at("mvnw", &writes_result("KILLED")).check("").passes();
    assert!(project.take_calls().pop().unwrap().contains("|--activate-profiles=pit|"));

    let with_settings = PLUGIN.replace("</plugin>", "<configuration/></plugin>");
    project.replace(
        "app/pom.xml",
        &format!("{PLUGIN}<profiles>"),
        &format!("{with_settings}<profiles>"),
    );
    project.check("").passes();
    assert!(!project.take_calls().pop().unwrap().contains("--activate-profiles"));
}

#[test]
fn a_maven_build_without_pit_needs_one_line() {
    let project = maven_modules(&format!("<!-- {PLUGIN} -->"));
    project.install_script("mvn", &writes_result("KILLED"));
    project.check("").is_indeterminate(&["no-runner"]).mentions("mutjury init");
    project.write("mutjury.toml", "engine = [{ name = 'pit' }]");
    assert!(project.run("check").exits(3).stdout.contains("set the key root"));
    project.write("mutjury.toml", "engine = [{ name = 'pit', root = 'app' }]").check("").passes();
}

#[test]
fn a_file_whose_classes_pit_did_not_see_is_a_gap() {
    let project = maven_modules(PLUGIN);
    project.install_script("mvn", "true");
    project.check("").is_indeterminate(&["gap"]);
    project.run_engines("--base main").is_indeterminate(&["gap"]);
}

#[test]
fn a_gradle_build_is_run_from_its_settings_if_a_script_has_pit() {
    let project = with_script_folders(Project::with_files(&[
        ("app/settings.gradle.kts", "include(\"lib:core\")"),
        ("app/buildSrc/settings.gradle.kts", ""),
        ("app/lib/core/build.gradle.kts", "plugins { id(\"conventions\") }"),
    ]));
    project.install_script_at("app/gradlew", &writes_result("KILLED"));
    project.write("app/lib/core/src/main/java/a/A.java", SOURCE);
    project.check("").is_indeterminate(&["no-runner"]);
    let conventions = "app/buildSrc/src/main/kotlin/conventions.gradle.kts";
    project.write(conventions, "plugins { id(\"info.solidsoft.pitest\") }").check("").passes();
}

#[test]
fn a_command_without_args_is_run_as_it_is_and_its_xml_is_read() {
    let project = with_script_folders(Project::recorded_run("pit/timeout"))
        .with_config_on_main("engine = [{ name = 'pit', test = ['true'], command = ['ant'] }]");
    project.copy("target/pit-reports", "../notes").remove("pom.xml");
    project
        .install_script("ant", "mkdir -p target/pit-reports; cp $NOTES/*.xml target/pit-reports");
    project.run_engines("--scope all").scores(9, 12);
}

#[test]
fn a_build_that_reformats_the_changed_file_gives_no_verdict() {
    let project = maven_modules(PLUGIN);
    let format = "printf '\\n%s' \"$(cat $file)\" > $file";
    let script =
        format!("file=lib/core/src/main/java/a/A.java; {format}; {}", writes_result("KILLED"));
    project.install_script("mvn", &script);
    project.check("").is_indeterminate(&["engine-failed"]).mentions("rewrote app/lib/core/src");
    project.run_engines("--base main").is_indeterminate(&["engine-failed"]).mentions("rewrote");
}
