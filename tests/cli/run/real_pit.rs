//! `check`, `retry` and `run` with the real PIT. The projects are those of the recorded runs, so
//! each result can be compared with what PIT wrote by itself.

use super::*;
use std::process::{Command, Stdio};

const CART: &str = "core/src/main/java/shop/Cart.java";
const CART_TEST: &str = "core/src/test/java/shop/CartTest.java";
const ONE_LINE: &str = "engine = [{ name = 'pit' }]";

/// Java needs a locale to open the project, whose name is not ASCII.
fn jvm_project(case: &str) -> Project {
    with_script_folders(Project::recorded_run(&format!("pit/{case}")))
        .with_env(&[("LC_ALL", "C.UTF-8")])
}

/// Commits the file with an edit to `main`, so that the recorded text is the change.
fn change_back(project: &Project, path: &str, edits: &[(&str, &str)]) {
    let recorded = project.read(path);
    for (old, new) in edits {
        project.replace(path, old, new);
    }
    project.commit_to_main().write(path, recorded);
}

#[track_caller]
fn assert_same_survivors(result: &JsonResult, expected: &JsonResult) {
    assert!(!expected.survivors().is_empty());
    for key in ["id", "status", "diff"] {
        assert_eq!(result.pluck("survivors", key), expected.pluck("survivors", key));
    }
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_runs_in_modules_that_do_not_mention_it_and_check_agrees_with_a_whole_run() {
    let project = jvm_project("modules");
    let recorded = project.judge("--target Cart.java --target Stock.java").scores(16, 29);
    // A build folder with files that git tracks would not be kept.
    project.remove("core/target").remove("legacy/target").write("mutjury.toml", ONE_LINE);
    change_back(&project, CART, &[("< 1000", "< 99"), (">= 100", ">= 99"), ("sum - 1", "sum")]);
    let before = project.all_files();

    // PIT by itself skips the module without tests.
    project.run("run --scope all --jobs 2 --collect ../whole").exits(0);
    let whole = project.judge("../whole").warns(&[]).scores(16, 31);
    assert_eq!(
        whole.pluck("survivors", "id").as_array().unwrap()[..13],
        recorded.pluck("survivors", "id").as_array().unwrap()[..]
    );
    let exported = project.run("report ../whole --format common").stdout;
    for text in ["\"shop.StockTest.fillsBoxes\"", "\"legacy/src/test/java/shop/StockTest.java\""] {
        assert!(exported.contains(text), "{exported}");
    }

    let checked = project.check("").fails(&["below-threshold"]).warns(&[]).scores(4, 8);
    assert_eq!(checked["counts"]["ignored"], 2);
    assert_same_survivors(&checked, &project.judge("../whole --base main --scope change"));
    assert!(project.all_files() == before && project.temporary_files() == 0);

    // The two boundaries of one line differ only in their order, and the test kills the second.
    project.replace(CART_TEST, "cart.add(0);", "cart.add(1000);");
    let retried = project.run("retry --format json");
    assert!(retried.stderr.contains("reusing the build in core/target"), "{}", retried.stderr);
    let retried = retried.json_result().scores(5, 8);
    assert_eq!(retried.survivors()[0]["diff"]["after"], "if (price >= 0 && price < 1000) {");
    assert_eq!(retried.survivors()[1]["line"], 22);

    // The compiled test must go with its source.
    project.remove(CART_TEST).check("").scores(0, 8);
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_follows_the_settings_in_a_profile_and_tries_kotlins_inlined_code() {
    let project = jvm_project("kotlin");
    let edits = [("found.size", "found.count()"), ("< limit", "< 50")];
    change_back(&project, "src/main/kotlin/Prices.kt", &edits);
    project.replace("src/main/kotlin/Generated.kt", "+ 1", "+ 2");
    let checked = project.check("").fails(&["below-threshold"]).scores(3, 6);
    assert_same_survivors(&checked, &project.judge("--target Prices.kt:5 --target Prices.kt:12"));
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_counts_the_kills_of_another_modules_testng_tests_with_cross_module() {
    let project = jvm_project("modules").with_config_on_main(ONE_LINE);
    let dependency = |name: &str| {
        let [group, artifact, version] = Vec::from_iter(name.split(':'))[..] else { panic!() };
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>"
        )
    };
    let dependencies = ["shop:untested:1", "org.testng:testng:7.10.2"].map(dependency).concat();
    project
        .replace("legacy/pom.xml", "</dependencies>", &format!("{dependencies}</dependencies>"))
        .replace("pom.xml", "</properties>", "<crossModule>true</crossModule></properties>");
    let test = "package shop; public class TaxTest { @org.testng.annotations.Test \
                public void fifth() { org.testng.Assert.assertEquals(Tax.of(10), 2); } }";
    project.write("legacy/src/test/java/shop/TaxTest.java", test);
    project.check("--target Tax.java --scope files").passes().scores(2, 2);
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn a_warm_build_has_no_old_constant_of_another_module() {
    let project = jvm_project("modules").with_config_on_main(ONE_LINE);
    let (tax, stock) =
        ("untested/src/main/java/shop/Tax.java", "legacy/src/main/java/shop/Stock.java");
    let dependency = "<dependency><groupId>shop</groupId><artifactId>untested</artifactId>\
                      <version>1</version></dependency></dependencies>";
    project.remove("core/target").remove("legacy/target");
    project.replace("legacy/pom.xml", "</dependencies>", dependency);
    project.replace(tax, "Tax {", "Tax { static final int FULL = 9;").replace(
        stock,
        ">= 8",
        ">= Tax.FULL",
    );
    project.write("untested/src/test/resources/data.txt", "").commit_to_main();
    project.check("--target Stock.java:16").scores(2, 3);

    // This run compiles only the module with the constant, which has resources but no tests.
    project.replace(tax, "= 9", "= 8").check("--target Tax.java:5").scores(0, 2);
    project.check("--target Stock.java:16").scores(1, 3);
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn a_filter_that_matches_no_class_excludes_nothing_in_silence() {
    let project = jvm_project("timeout").with_config_on_main(ONE_LINE);
    for file in
        ["main/java/shop/Fee.java", "main/java/shop/Halves.java", "test/java/shop/ShopTest.java"]
    {
        project.replace(&format!("src/{file}"), "package shop;", "");
    }
    project.check("--target Fee.java:5").scores(2, 4);
    project.replace(
        "pom.xml",
        "</properties>",
        "<targetClasses>old.*</targetClasses></properties>",
    );
    project.check("--target Fee.java:5").is_indeterminate(&["gap"]);
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_divides_identical_mutants_among_shards() {
    let project = jvm_project("timeout").with_config_on_main(ONE_LINE);
    for index in 0..2 {
        project
            .run(&format!("check --target Fee.java:5 --collect ../out --shard {index}/2"))
            .exits(0);
    }
    assert_same_survivors(
        &project.judge("../out").scores(2, 4),
        &project.judge("--target Fee.java:5"),
    );
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_names_the_cause_of_each_bad_ending() {
    let project = jvm_project("timeout").with_config_on_main(ONE_LINE);
    let (source, test) = ("src/main/java/shop/Fee.java", "src/test/java/shop/ShopTest.java");
    let check = || project.check("--target Fee.java --scope files");
    project.replace(source, "+ 3", "+ 4");
    check().is_indeterminate(&["tests-red"]).mentions("ShopTest.fee:15 expected:<13> but was:<14>");
    project.replace(source, "+ 4", "+ four");
    check().is_indeterminate(&["tests-red"]).mentions("Fee.java:[6,33] cannot find symbol");

    // Surefire leaves this class out for its name, and PIT does not.
    let red = project.read(test).replace("ShopTest", "ShopIT").replace("13", "14");
    project.replace(source, "+ four", "+ 3").write("src/test/java/shop/ShopIT.java", red);
    check().is_indeterminate(&["engine-failed"]).mentions_all(&["ShopIT", "did not pass"]);
}

#[test]
#[ignore = "needs Maven, so it is left to .ci/run"]
fn pit_keeps_its_survivors_after_ctrl_c() {
    let project = jvm_project("timeout").with_config_on_main(
        "engine = [{ name = 'pit', command = ['mvn', '-DtimeoutConstant=600000', '{args}'] }]",
    );
    // PIT takes the class with more tests first, and never finishes the other.
    let mut command = project.mutjury();
    command.args(["check", "--scope", "all", "--format", "json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let stderr = std::io::BufReader::new(child.stderr.take().unwrap());
    let mut lines = std::io::BufRead::lines(stderr).map(Result::unwrap);
    assert!(lines.any(|line| line == "pit: 8 tried"));
    Outcome::of(Command::new("kill").args(["-INT", &child.id().to_string()])).exits(0);
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let result = JsonResult::parse(&output).is_indeterminate(&["incomplete"]);
    assert_same_survivors(&result, &project.judge("--target Fee.java"));
}

#[test]
#[ignore = "needs Gradle, so it is left to .ci/run"]
fn pit_runs_with_gradle_in_the_projects_that_changed() {
    let project = jvm_project("modules");
    for module in ["", "core/", "legacy/", "untested/"] {
        project.remove(&format!("{module}pom.xml"));
    }
    let script = "buildscript {
        repositories { mavenCentral() }
        dependencies { classpath 'info.solidsoft.gradle.pitest:gradle-pitest-plugin:1.15.0' }
    }
    subprojects {
        apply plugin: 'java'
        apply plugin: 'info.solidsoft.pitest'
        repositories { mavenCentral() }
        group = 'org.example'
        pitest { mutationThreshold = 99 }
        tasks.withType(JavaCompile).configureEach { options.compilerArgs << '--enable-preview' }
    }";
    // The module `core` lacks its dependencies, so it would not compile.
    project
        .write("settings.gradle", "include 'core', 'legacy', 'untested'")
        .write("build.gradle", script)
        .write("legacy/build.gradle", "dependencies { testImplementation 'junit:junit:4.13.2' }");
    change_back(&project, "legacy/src/main/java/shop/Stock.java", &[(">= 8", ">= 7")]);
    project.replace("untested/src/main/java/shop/Tax.java", "/ 5", "/ 4");
    let checked = project.check("").fails(&["below-threshold"]).warns(&[]).scores(1, 5);
    assert_eq!(checked["counts"]["no_coverage"], 2);

    project.replace("legacy/src/test/java/shop/StockTest.java", "isFull(9)", "isFull(8)");
    project.retry("").scores(2, 5);
}
