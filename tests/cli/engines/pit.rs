//! PIT. Most tests write reports in its format.

use super::{assert_truncation_is_noticed, survivor_fields};
use crate::support::*;

const XML: &str = "core/target/pit-reports/mutations.xml";
const FEE: &str = "core/src/main/java/shop/Fee.java";
const SOURCE: &str =
    "package shop;\n\nclass Fee {\n  int of(int a) { return a >= 1 ? a + 1 + a : 0; }\n}\n";

fn mutation(class: &str, file: &str, status: &str, description: &str, index: u32) -> String {
    format!(
        "<mutation detected='true' status='{status}' numberOfTestsRun='2'>\
         <sourceFile>{file}</sourceFile>\
         <mutatedClass>{class}</mutatedClass><mutatedMethod>of</mutatedMethod>\
         <methodDescription>(I)I</methodDescription>\
         <lineNumber>4</lineNumber>\
         <mutator>org.pitest.mutationtest.engine.gregor.mutators.SomeMutator</mutator>\
         <indexes><index>{index}</index></indexes><blocks><block>0</block></blocks><killingTest/>\
         <description>{description}</description></mutation>\n"
    )
}

fn fee(status: &str, index: u32) -> String {
    mutation("shop.Fee", "Fee.java", status, "Replaced integer addition with subtraction", index)
}

fn report(mutations: &[String]) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">\n\
         {}</mutations>\n",
        mutations.concat()
    )
}

/// Two modules that each have a `shop.Fee`.
fn modules() -> Project {
    let manifests = ["pom.xml", "core/pom.xml", "api/pom.xml"].map(|path| (path, "<project/>"));
    let others = [
        (FEE, SOURCE),
        ("api/src/main/java/shop/Fee.java", SOURCE),
        (".gitignore", "target/\nartifacts/"),
    ];
    Project::with_files(&[manifests, others].concat())
}

#[test]
fn every_status_is_read_from_status_and_not_from_detected() {
    let statuses =
        "KILLED TIMED_OUT SURVIVED NO_COVERAGE NON_VIABLE MEMORY_ERROR RUN_ERROR EQUIVALENT";
    let mutations: Vec<_> =
        statuses.split(' ').zip(0..).map(|(status, index)| fee(status, index)).collect();
    let project = modules();
    let counts = json!({
        "killed": 1, "timeout": 1, "survived": 1, "no_coverage": 1, "unviable": 1, "error": 2,
        "ignored": 1, "pending": 0,
    });
    assert_eq!(
        project.write(XML, report(&mutations)).judge("").fails(&["below-threshold"])["counts"],
        counts
    );
    project.replace(XML, "EQUIVALENT", "NOT_STARTED").judge("").is_indeterminate(&["incomplete"]);
}

#[test]
fn a_survivor_has_its_operator_if_the_line_has_only_one_candidate() {
    let boundary =
        mutation("shop.Fee$Inner$1", "Fee.java", "SURVIVED", "changed conditional boundary", 1);
    let boundary = boundary
        .replace("<killingTest/>", "<succeedingTests>A.a()|A.b(&lt;T&gt;)</succeedingTests>");
    let result = modules().write(XML, report(&[boundary, fee("SURVIVED", 2)])).judge("");
    assert_eq!(
        survivor_fields(
            &result,
            &["file", "line", "column", "original", "replacement", "symbol", "covering_tests"]
        ),
        json!([
            [FEE, 4, null, null, null, "Fee.of", []],
            [FEE, 4, 28, ">=", ">", "Fee.Inner.of", ["A.a()", "A.b(<T>)"]]
        ])
    );
}

#[test]
fn identical_mutants_are_kept_and_ids_survive_renumbering() {
    let project = modules();
    let ids = |mutations: &[String]| {
        project.write(XML, report(mutations)).judge("").pluck("survivors", "id")
    };
    let both = ids(&[fee("SURVIVED", 9), fee("SURVIVED", 10)]);
    assert_ne!(both[0], both[1]);
    assert_eq!(ids(&[fee("SURVIVED", 31), fee("KILLED", 30)]), json!([both[1]]));

    let in_lambda = |name: &str| {
        let description = format!("replaced int return with 0 for shop/Fee::{name}");
        ids(&[mutation("shop.Fee", "Fee.java", "SURVIVED", &description, 1)
            .replace(">of<", &format!(">{name}<"))])
    };
    assert_eq!(in_lambda("lambda$of$0"), in_lambda("lambda$of$12"));
}

#[test]
fn a_report_covers_only_its_own_module() {
    let project = modules();
    project.write("core/src/main/java/shop/Tax.java", SOURCE).commit_to_main();
    let xml = report(&[fee("KILLED", 1), mutation("shop.Tax", "Tax.java", "KILLED", "", 1)]);
    project
        .write(XML, &xml)
        .write("artifacts/mutations.xml", &xml)
        .append("api/src/main/java/shop/Fee.java", "// a\n");
    for input in ["", "artifacts"] {
        project
            .judge(&format!("{input} --base main --engine-exit 0"))
            .is_indeterminate(&["gap"])
            .mentions("api/src/main/java/shop/Fee");
    }
    project.write("api/build/reports/pitest/mutations.xml", report(&[fee("SURVIVED", 1)]));
    assert_eq!(project.judge("").scores(2, 3).pluck("packages", "name"), json!(["api", "core"]));

    // If nothing tells the modules apart, mutjury does not guess.
    project.write("artifacts/mutations.xml", report(&[fee("KILLED", 1)]));
    project.run("report artifacts").is_usage_error("api, core");
    project.judge("artifacts --base main --root api").passes();

    // A module's report is stale once its class is gone, though another module has that class.
    project.remove(FEE).judge("--scope all").is_indeterminate(&["stale"]);
}

#[test]
fn kotlin_need_not_follow_its_packages() {
    let project = Project::with_files(&[
        ("build.gradle.kts", ""),
        ("src/main/kotlin/Rates.kt", "package com.shop\n\n\nfun of(a: Int) = a + 1\n"),
        ("src/test/kotlin/Rates.kt", "package com.shop\n"),
    ]);
    let inlined =
        mutation("com.shop.RatesKt$of$$inlined$sortedBy$1", "Comparisons.kt", "SURVIVED", "", 1);
    project.write(
        "mutations.xml",
        report(&[mutation("com.shop.RatesKt", "Rates.kt", "KILLED", "", 1), inlined]),
    );
    let result = project.judge("mutations.xml").passes().mentions("Comparisons.kt");
    assert_eq!(result.pluck("files", "path"), json!(["src/main/kotlin/Rates.kt"]));
    project
        .replace("src/main/kotlin/Rates.kt", "com.shop", "com.other")
        .judge("mutations.xml")
        .is_indeterminate(&["stale"]);
}

#[test]
fn code_that_kotlin_inlined_counts_on_the_line_of_its_call() {
    let path = "src/main/kotlin/Rates.kt";
    let source = "package shop\n\nfun of(all: List<Int>) =\n  all.filter { it > 9 }\n";
    let project = Project::with_files(&[("build.gradle.kts", ""), (path, source)]);
    let rate = |status, index| mutation("shop.RatesKt", "Rates.kt", status, "negated", index);
    let inlined = rate("SURVIVED", 1).replace(">4<", ">8<");
    let judge = |mutations: &[String]| {
        project.write("mutations.xml", report(mutations)).judge("mutations.xml")
    };
    let result = judge(&[inlined.clone(), rate("KILLED", 2)]).fails(&["below-threshold"]);
    assert_eq!(
        survivor_fields(&result, &["line", "description"]),
        json!([[4, "negated in inlined code"]])
    );
    let alone = [inlined];
    assert_eq!(judge(&alone).fails(&["below-threshold"]).pluck("survivors", "line"), json!([3]));
    project.replace(path, "fun of", "fun other");
    judge(&alone).is_indeterminate(&["stale"]);
}

#[test]
fn a_result_without_a_test_run_counts_only_if_it_comes_from_the_history() {
    let untested = |status, index| fee(status, index).replace("Run='2'", "Run='0'");
    let judge = |mutations: &[String]| modules().write(XML, report(mutations)).judge("");
    for status in ["SURVIVED", "KILLED"] {
        judge(&[fee("KILLED", 1), untested(status, 2)])
            .is_indeterminate(&["incomplete"])
            .mentions("ran no test");
    }
    judge(&[untested("NOT_STARTED", 1)]).is_indeterminate(&["incomplete"]).mentions("dryRun");
    for killer in ["<killingTest>A.a()</killingTest>", "<killingTests>A.a()</killingTests>"] {
        let old_kill = untested("KILLED", 1).replace("<killingTest/>", killer);
        judge(&[old_kill, untested("SURVIVED", 2)])
            .fails(&["below-threshold"])
            .scores(1, 2)
            .mentions("history");
    }
}

#[test]
fn a_report_of_an_old_version_is_read_under_any_name() {
    let xml = "<mutations><mutation detected='false' status='SURVIVED'>\
        <sourceFile>Fee.java</sourceFile><mutatedClass>shop.Fee</mutatedClass>\
        <mutatedMethod>of</mutatedMethod><lineNumber>4</lineNumber><mutator>a.Math</mutator>\
        <index>1</index><killingTest/></mutation></mutations>";
    let project = modules();
    project.write("core/pit.out", xml).judge("core/pit.out").fails(&["below-threshold"]);
}

#[test]
fn a_clean_exit_does_not_cover_a_module_without_a_report() {
    for (manifest, place) in
        [("pom.xml", "target/pit-reports"), ("build.gradle", "build/reports/pitest")]
    {
        let project = Project::with_files(&[
            (manifest, ""),
            (&format!("app/{manifest}"), ""),
            ("src/main/java/shop/Fee.java", SOURCE),
            (".gitignore", "target/\nbuild/"),
        ]);
        project.write(&format!("{place}/mutations.xml"), report(&[fee("KILLED", 1)]));
        project.write("app/src/main/java/shop/Tax.java", SOURCE);
        project.judge("--base main --engine-exit 0").is_indeterminate(&["gap"]).mentions("Tax");
    }
}

#[test]
fn only_the_last_of_several_dated_runs_counts() {
    let project = modules();
    project
        .write("core/target/pit-reports/202601010900/mutations.xml", report(&[fee("KILLED", 1)]));
    project
        .write("core/target/pit-reports/202601020800/mutations.xml", report(&[fee("SURVIVED", 1)]));
    project.judge("").fails(&["below-threshold"]).scores(0, 1).warns(&[
        "older-runs",
        "unchecked-source",
        "unchanged-unmeasured",
    ]);
    project
        .write(XML, report(&[fee("KILLED", 1)]))
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("delete the old reports");
}

#[test]
fn an_interface_needs_no_report() {
    let project = modules();
    project.write(
        "core/src/main/java/shop/Rate.java",
        "package shop;\ninterface Rate { int MAX = 9; int of(); }",
    );
    project.judge("--base main").is_not_applicable("nothing-changed");
}

#[test]
fn a_renamed_method_or_a_moved_line_is_stale() {
    let project = modules();
    project
        .write(XML, report(&[fee("KILLED", 1)]))
        .judge(&format!("--target {FEE}"))
        .passes()
        .warns(&["unchecked-source"]);
    project.replace(FEE, "of(", "other(").judge("--base main").is_indeterminate(&["stale"]);
    project
        .write(FEE, SOURCE)
        .replace(FEE, "class Fee {\n", "class Fee {\n  // Cents.\n")
        .judge("--base main")
        .is_indeterminate(&["stale"]);
}

#[test]
fn a_damaged_report_or_a_junit_report_is_bad_input() {
    let project = modules();
    let xml = report(&[fee("KILLED", 1)]);
    assert_truncation_is_noticed(project.write(XML, &xml), XML);
    // A test's name in another encoding does not count as damage.
    let latin1: Vec<_> = xml
        .replace("<killingTest/>", "<killingTest>é</killingTest>")
        .chars()
        .map(|character| character as u8)
        .collect();
    project.write(XML, latin1).judge("").passes();
    project
        .write(XML, xml.repeat(2))
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("text follows");
    project.write(XML, "<testsuite name='a'><testcase name='mutations'/></testsuite>");
    project.judge(XML).is_indeterminate(&["bad-input"]).mentions("known engine");
}

#[test]
fn only_pits_part_of_a_build_calls_for_a_full_run() {
    let pom = "<plugin>\n<artifactId>pitest-maven</artifactId>\n<version>1</version>\n</plugin>\n\
        <version>2</version>";
    let gradle = "pitest {\n  threads = 3\n}\napitest {\n  threads = 4\n}\n";
    let files = [
        ("pom.xml", pom),
        ("app/build.gradle", gradle),
        ("a.sh", "./gradlew pitest # 5"),
        ("b.sh", "apitest 6"),
    ];
    for (file, number, mode) in [
        ("pom.xml", "1", "full"),
        ("pom.xml", "2", "skip"),
        ("app/build.gradle", "3", "full"),
        ("app/build.gradle", "4", "skip"),
        ("a.sh", "5", "full"),
        ("b.sh", "6", "skip"),
    ] {
        let project = Project::with_files(&files);
        project.replace(file, number, "9");
        assert_eq!(project.select("--base main")["mode"], mode, "{number}");
    }
}

/// Edits each `@` and each `%` of the files in turn. Only an `@` must call for a full run.
#[track_caller]
fn assert_full_run_only_for_marked_places(files: &[(&str, &str)]) {
    let project = Project::with_files(files);
    for (path, text) in files {
        for (offset, mark) in text.match_indices(['@', '%']) {
            let edited = format!("{}9{}", &text[..offset], &text[offset..]);
            let mode = if mark == "@" { "full" } else { "skip" };
            assert_eq!(
                project.write(path, &edited).select("--base main")["mode"],
                mode,
                "{edited}"
            );
        }
        project.write(path, text);
    }
}

#[test]
fn pits_version_and_the_test_settings_of_maven_call_for_a_full_run() {
    let pom = "<project><properties>\n\
        <mutation.version>${base}.@</mutation.version><base>@</base><pit.version>@</pit.version>\n\
        <excludedGroups>@</excludedGroups><targetClasses>@</targetClasses><guava>%</guava>\n\
        </properties><build><plugins>\n\
        <plugin><groupId>org.pitest</groupId><version>${mutation.version}</version></plugin>\n\
        <plugin><artifactId>maven-surefire-plugin</artifactId><exclude>@</exclude>\n\
        <suiteXmlFile>${basedir}/suites/fast.xml</suiteXmlFile></plugin>\n\
        <plugin><artifactId>maven-jar-plugin</artifactId><version>%</version></plugin>\n\
        </plugins></build></project>";
    assert_full_run_only_for_marked_places(&[
        ("pom.xml", pom),
        ("suites/fast.xml", "<suite name='@'/>"),
        ("suites/unused.xml", "<suite name='%'/>"),
        ("testng.xml", "<suite name='@'/>"),
        ("src/main/resources/junit-platform.properties", "a=@"),
        (".mvn/maven.config", "-Dgroups=@"),
    ]);
}

#[test]
fn pits_version_and_the_test_settings_of_gradle_call_for_a_full_run() {
    let catalog = "[versions]\nmutation = '@'\nguava = '%'\n\
        [plugins]\nmutants = { id = 'info.solidsoft.pitest', version.ref = 'mutation' }\n";
    let kotlin = "val slow = \"@\"\nval other = \"%\"\n\
        dependencies {\n  testImplementation(\"a:spring-test:%\")\n}\n\
        tasks.withType<Test> {\n  useJUnitPlatform {\n    excludeTags(slow, \"@\")\n  }\n}\n";
    let groovy = "test.exclude 'a',\n  '@'\nversion = '%'\n\
        tasks.named('test')\n{\n  filter { excludeTestsMatching '@' }\n}\n";
    assert_full_run_only_for_marked_places(&[
        ("gradle/libs.versions.toml", catalog),
        ("gradle.properties", "gradlePitestVersion=@\nversion=%\n"),
        ("build.gradle.kts", kotlin),
        ("app/build.gradle", groovy),
        ("gradle/quality.gradle", "pitest {\n  threads = '@'\n}\njar { a = '%' }\n"),
    ]);
}

#[test]
fn the_plugin_passes_the_check() {
    modules()
        .write(XML, report(&[fee("KILLED", 1), fee("SURVIVED", 2)]))
        .passes_plugin_check("pit", XML);
}

#[test]
fn the_killing_test_is_the_killer_and_has_no_file() {
    let killed_by = |element, index| fee("KILLED", index).replace("<killingTest/>", element);
    let mutations = [
        killed_by("<killingTest>A.a(x|y)</killingTest>", 1),
        killed_by("<killingTests>B.b()|C.c()</killingTests>", 2),
        fee("KILLED", 3),
    ];
    let export = modules().write(XML, report(&mutations)).export("common", "");
    assert_eq!(
        super::killers(&export),
        [json!(["A.a(x|y)", null]), json!(["B.b()", null]), json!([null, null])]
    );
}

#[test]
fn a_survivor_shows_its_code_although_the_report_has_none() {
    let result = Project::recorded_run("pit/modules").judge("--target Cart.java");
    let expected = json!([
        "if (price >= 0 && price < 1000) {",
        "if (price > 0 && price <= 1000) {",
        "changes--;",
        "",
        "return prices.stream().filter(price -> true).count();",
        "return prices.stream().filter(price -> price > 100).count();",
        "",
        "System.getLogger(\"shop\").log(System.Logger.Level.DEBUG, sum + 1);",
        "return \"\";",
        "return sum <= 50 ? 5 : 0;",
    ]);
    assert_eq!(pluck(&result.pluck("survivors", "diff"), "after"), expected);
}
