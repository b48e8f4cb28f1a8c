//! Reports that the configuration calls for, and that are not there.

use crate::support::*;

const TWO: &str = "[[engine]]\nname = 'stryker'\nroot = 'two'";
const RULE: &str = "[[rule]]\nengine = 'mutmut'\nmax_survivors = 0\n";

fn killed(path: &str, engine: &str) -> Value {
    json!([{"path": path, "engine": engine, "mutants": [{"status": "killed"}]}])
}

#[test]
fn only_its_own_mutants_in_its_own_root_answer_for_an_engine() {
    let project = Project::monorepo();
    let judge = |input: &str| project.judge(&format!("{input} --unmeasured allow"));
    project.write("mutjury.toml", TWO);
    judge("two").passes();
    judge("one").doubts(&["bad-input"]).says("no stryker report for two");
    judge("lost.json").doubts(&["bad-input"]).says("lost.json");

    let relayed = |path, engine| _ = project.common("out.json", killed(path, engine));
    relayed("two/src/a.ts", "stryker");
    judge("out.json").passes();
    for (path, engine) in [("one/src/a.ts", "stryker"), ("two/src/a.ts", "mutasaurus")] {
        relayed(path, engine);
        judge("out.json").doubts(&["bad-input"]).says("no stryker report for two");
    }
}

#[test]
fn an_engine_needs_a_report_only_for_source_that_it_could_mutate() {
    let project = Project::monorepo();
    project.write("mutjury.toml", TWO).commit().write("two/src/a.rb", "1 + 1").remove("two/reports");
    project.judge("--base HEAD").skips("nothing-changed");
    project.write("mutjury.toml", "[[engine]]\nname = 'common'\nroot = 'two'\nreports = ['out.json']").commit();
    project.write("two/src/a.css", "a {}").judge("--base HEAD").skips("nothing-changed");
    project.append("two/src/a.rb", "\n").judge("--base HEAD").doubts(&["bad-input"]);
}

#[test]
fn a_rule_needs_its_engines_report_where_it_matches_a_file() {
    let project = Project::monorepo();
    let judge =
        |config: &str, input: &str| project.write("mutjury.toml", config).judge(&format!("{input} --unmeasured allow"));
    judge(RULE, "").passes();
    project.write("py/pyproject.toml", "").write("py/src/a.py", "def f(x):\n    return x + 1\n");
    judge(RULE, "").doubts(&["bad-input"]).says("no mutmut report for py");
    judge(&format!("{RULE}paths = ['one']"), "").passes();
    project.common("out.json", killed("py/src/a.py", "mutmut"));
    judge(RULE, "one out.json").passes();

    // Where another reason has said that it is missing, that is enough.
    judge(RULE, "one lost.json").doubts(&["bad-input"]).says("lost.json");
    judge(&format!("{RULE}[[engine]]\nname = 'mutmut'\nroot = 'py'"), "one").doubts(&["bad-input"]);
    project.remove("one/reports").remove("two/reports");
    judge(RULE, "").doubts(&["bad-input"]).says("no report was found");
}

#[test]
fn a_report_without_files_is_still_a_report() {
    let project = Project::package();
    project.write("mutjury.toml", RULE.replace("mutmut", "stryker")).report(REPORT, &[]);
    project.judge("--unmeasured allow").skips("no-mutants");
}
