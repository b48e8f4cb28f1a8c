//! Reports that the configuration requires, and that are missing.

use crate::support::*;

const STRYKER_IN_TWO: &str = "[[engine]]\nname = 'stryker'\nroot = 'two'";
const MUTMUT_RULE: &str = "[[rule]]\nengine = 'mutmut'\nmax_survivors = 0\n";

fn one_kill(path: &str, engine: &str) -> Value {
    json!([{"path": path, "engine": engine, "mutants": [{"status": "killed"}]}])
}

fn judge_allowing_unmeasured(project: &Project, inputs: &str) -> JsonResult {
    project.judge(&format!("{inputs} --unmeasured allow"))
}

#[test]
fn a_configured_engine_needs_a_report_from_its_own_root() {
    let project = Project::monorepo();
    project.write("mutjury.toml", STRYKER_IN_TWO);
    judge_allowing_unmeasured(&project, "two").passes();
    judge_allowing_unmeasured(&project, "one")
        .is_indeterminate(&["bad-input"])
        .mentions_all(&["stryker", "two"]);
    judge_allowing_unmeasured(&project, "lost.json")
        .is_indeterminate(&["bad-input"])
        .mentions("lost.json");
}

#[test]
fn a_common_report_satisfies_an_engine_only_with_its_mutants_in_its_root() {
    let project = Project::monorepo();
    project.write("mutjury.toml", STRYKER_IN_TWO);
    project.write_common_report("out.json", one_kill("two/src/a.ts", "stryker"));
    judge_allowing_unmeasured(&project, "out.json").passes();
    for (path, engine) in [("one/src/a.ts", "stryker"), ("two/src/a.ts", "mutasaurus")] {
        project.write_common_report("out.json", one_kill(path, engine));
        let result = judge_allowing_unmeasured(&project, "out.json");
        result.is_indeterminate(&["bad-input"]).mentions_all(&["stryker", "two"]);
    }
}

#[test]
fn an_engine_needs_a_report_only_for_source_that_it_could_mutate() {
    let project = Project::monorepo();
    project
        .write("mutjury.toml", STRYKER_IN_TWO)
        .commit()
        .write("two/src/a.rb", "1 + 1")
        .remove("two/reports");
    project.judge("--base HEAD").is_not_applicable("nothing-changed");
    project
        .write("mutjury.toml", "[[engine]]\nname = 'common'\nroot = 'two'\nreports = ['out.json']")
        .commit();
    project
        .write("two/src/a.css", "a {}")
        .judge("--base HEAD")
        .is_not_applicable("nothing-changed");
    project.append("two/src/a.rb", "\n").judge("--base HEAD").is_indeterminate(&["bad-input"]);
}

#[test]
fn a_rule_needs_its_engines_report_where_it_matches_a_file() {
    let project = Project::monorepo();
    let judge = |config: &str, inputs: &str| {
        judge_allowing_unmeasured(project.write("mutjury.toml", config), inputs)
    };
    judge(MUTMUT_RULE, "").passes();
    project.write("py/pyproject.toml", "").write("py/src/a.py", "def f(x):\n    return x + 1\n");
    judge(MUTMUT_RULE, "").is_indeterminate(&["bad-input"]).mentions_all(&["mutmut", "folder py"]);
    judge(&format!("{MUTMUT_RULE}paths = ['one']"), "").passes();
    project.write_common_report("out.json", one_kill("py/src/a.py", "mutmut"));
    judge(MUTMUT_RULE, "one out.json").passes();

    // If another reason already says that a report is missing, the rule adds no second one.
    judge(MUTMUT_RULE, "one lost.json").is_indeterminate(&["bad-input"]).mentions("lost.json");
    judge(&format!("{MUTMUT_RULE}[[engine]]\nname = 'mutmut'\nroot = 'py'"), "one")
        .is_indeterminate(&["bad-input"]);
    project.remove("one/reports").remove("two/reports");
    judge(MUTMUT_RULE, "").is_indeterminate(&["bad-input"]).mentions("no report was found");
}

#[test]
fn a_report_without_files_is_still_a_report() {
    let project = Project::package();
    project
        .write("mutjury.toml", MUTMUT_RULE.replace("mutmut", "stryker"))
        .write_report(REPORT, &[]);
    project.judge("--unmeasured allow").is_not_applicable("no-mutants");
}
