//! Records, with a script in place of Stryker whose outcomes follow from the tests in its copy.
#![cfg(unix)]

mod comparing;
mod faults;
mod history;
mod rechecks;
mod recording;
mod sharing;

use crate::support::*;
use std::collections::BTreeMap;

/// Each line of source with a `<` has one mutant. The first test that calls `check` on the line's
/// function kills it, as long as the helper still asserts.
const STRYKER: &str = r##"
if head -n 1 mutjury.stryker.mjs | grep -q '"listing"'; then
    report=mutjury.listing.json
else
    head -n 1 mutjury.stryker.mjs >>"$NOTES/trials"
    if grep -q broken test/*; then echo 'There were failed tests in the initial test run.'; exit 1; fi
    mkdir -p reports/mutation && report=reports/mutation/mutation.json
fi
awk -v report=$report '
function close_file() { if (file) printf "], \"source\": \"%s\"}, ", source }
FILENAME == "test/helper.ts" { if (/assert/) asserts = 1; next }
FILENAME ~ /^test/ {
    if (split($0, quoted, "\047") < 3 || !/^test/) next
    tests[FILENAME] = tests[FILENAME] sprintf("{\"id\": \"%d\", \"name\": \"%s\"}, ", NR, quoted[2])
    for (i = split($0, words, /[()]/); i > 1; i--)
        if (words[i - 1] ~ /check$/ && !(words[i] in killer)) killer[words[i]] = NR
    next
}
FNR == 1 {
    if (!file) printf "{\"schemaVersion\": \"2\", \"thresholds\": {}, \"files\": {"
    close_file(); file = FILENAME; source = ""
    printf "\"%s\": {\"language\": \"typescript\", \"mutants\": [", file
}
{ source = source $0 "\\n" }
(column = index($0, "<")) {
    status = report ~ /listing/ ? "Pending" : /slow/ ? "Timeout" : asserts && $3 in killer ? "Killed" : "Survived"
    printf "{\"id\": \"%d\", \"mutatorName\": \"Less\", \"replacement\": \"<=\", \"status\": \"%s\", ", NR, status
    if (status == "Killed") printf "\"killedBy\": [\"%d\"], ", killer[$3]
    printf "\"location\": {\"start\": {\"line\": %d, \"column\": %d}, ", FNR, column
    printf "\"end\": {\"line\": %d, \"column\": %d}}}, ", FNR, column + 1
}
END {
    close_file(); printf "}, \"testFiles\": {"
    if (!ENVIRON["HIDES_KILLERS"]) for (name in tests) printf "\"%s\": {\"tests\": [%s]}, ", name, tests[name]
    print "}}"
}' test/* src/* | sed 's/, \([]}]\)/\1/g' >$report"##;

const TESTS: &str = "test/a.test.ts";

/// A package of eight mutants, of which those of `a4` and `b4` survive.
fn unrecorded(config: &str) -> Project {
    let project = with_script_folders(Project::with_files(&[
        (".gitignore", "reports/"),
        ("package.json", "{}"),
        ("stryker.config.json", "{}"),
        ("mutjury.toml", config),
        ("src/a.ts", &typescript("a", 4)),
        ("src/b.ts", &typescript("b", 4)),
        ("test/helper.ts", "export const check = (f) => assert(f);\n"),
        (
            TESTS,
            "test('first', () => { check(a1); check(a2); });\ntest('second', () => { check(a3); });\n",
        ),
        ("test/b.test.ts", "test('first', () => { check(b1); check(b2); check(b3); });\n"),
    ]));
    project.install_script("stryker", STRYKER);
    project
}

/// The same package, with a record of `main`.
fn recorded(config: &str) -> Project {
    let project = unrecorded(config);
    record_whole(&project);
    project
}

fn record_whole(project: &Project) {
    project.run_engines("--scope all --record --threshold 0").passes().warns(&[]);
    take_trials(project);
}

/// How many mutants each trial since the last call was told to try.
fn take_trials(project: &Project) -> Vec<usize> {
    let log = std::fs::read_to_string(project.path.join("../notes/trials")).unwrap_or_default();
    project.write("../notes/trials", "");
    let count = |line: &str| {
        let job: Value =
            serde_json::from_str(line.trim_start_matches("const job = ").trim_end_matches(';'))
                .unwrap();
        let files = job["narrowing"]["chosen"].as_array().into_iter().flatten();
        files.map(|file| file[1].as_array().unwrap().len()).sum()
    };
    log.lines().map(count).collect()
}

fn ref_of(project: &Project, revision: &str) -> String {
    format!("refs/mutjury-records/default/{}", project.commit_id(&format!("{revision}^{{tree}}")))
}

fn record_count(project: &Project) -> usize {
    project.git(&["for-each-ref", "refs/mutjury-records"]).lines().count()
}

/// The files of HEAD's record by their source paths. Each part of the record must fit the schema.
fn record_of_head(project: &Project) -> BTreeMap<String, Value> {
    let schema = jsonschema::validator_for(&read_repo_json("schemas/record.schema.json")).unwrap();
    let name = ref_of(project, "HEAD");
    let mut files = BTreeMap::new();
    for path in project.git(&["ls-tree", "-r", "--name-only", &name]).lines() {
        let part: Value =
            serde_json::from_str(&project.git(&["show", &format!("{name}:{path}")])).unwrap();
        schema.validate(&part).unwrap();
        files.extend(part["path"].as_str().map(|path| (path.into(), part["mutants"].clone())));
    }
    files
}

/// Asserts that HEAD's record has what a new whole run finds.
#[track_caller]
fn assert_record_is_like_a_whole_run(project: &Project) {
    let outcomes = || {
        let mut files = record_of_head(project);
        for mutant in files.values_mut().flat_map(|mutants| mutants.as_array_mut().unwrap()) {
            mutant["tried"] = Value::Null;
        }
        files
    };
    let (name, carried) = (ref_of(project, "HEAD"), outcomes());
    let object = project.commit_id(&name);
    project.git(&["update-ref", "-d", &name]);
    project.run_engines("--scope all --record --threshold 0");
    assert_eq!(carried, outcomes());
    project.git(&["update-ref", &name, &object]);
    take_trials(project);
}

/// Replaces the record of a revision by one with these files.
fn overwrite_record(project: &Project, revision: &str, script: &str) {
    let name = ref_of(project, revision);
    let script = format!(
        "export GIT_INDEX_FILE=$PWD/../index GIT_DIR=$PWD/.git GIT_WORK_TREE=$(mktemp -d -p ..)
        git read-tree {name} && git checkout-index --all && (cd $GIT_WORK_TREE && {script})
        git add --all && git update-ref {name} $(git write-tree)"
    );
    project.shell(&script).exits(0);
}

fn history(project: &Project, arguments: &str) -> Value {
    let printed = project.run(&format!("history show --format json {arguments}")).exits(0).stdout;
    let history = serde_json::from_str(&printed).unwrap();
    jsonschema::validate(&read_repo_json("schemas/history.schema.json"), &history).unwrap();
    history["records"].clone()
}
