//! The formats that mark survivors in a forge's diff: `github`, `gitlab` and `sarif`.

use crate::support::*;
use std::collections::BTreeSet;

const ODD_NAME: &str = "src/50% a,b:é.ts";

/// A project with one survivor, in a file whose name and source need escaping.
fn with_odd_name() -> Project {
    let project = Project::with_files(&[(ODD_NAME, "f('😀', {x: a < b});\n")]);
    project.write_report(REPORT, &[(ODD_NAME, "S")]).edit_json(REPORT, |report| {
        let location = json!({"start": {"line": 1, "column": 9}, "end": {"line": 1, "column": 19}});
        report["files"][ODD_NAME]["mutants"][0]["location"] = location;
        report["files"][ODD_NAME]["mutants"][0]["replacement"] = json!("{}");
    });
    project
}

#[test]
fn github_gets_the_verdict_and_ten_lines_with_new_survivors() {
    let outcome = Project::shop_with_base()
        .run("report --compare ../base.json --format github --limit 99")
        .exits(1);
    let (verdict, warnings) = outcome.stdout.split_once('\n').unwrap();
    assert!(verdict.starts_with("::error title=Mutation tests%3A fail::74.92%25 (221/295"));
    assert!(verdict.contains("%0A46 more survivors"));
    let places = warnings
        .lines()
        .map(|line| line.strip_prefix("::warning file=").unwrap().split(",endLine").next());
    assert_eq!(places.collect::<BTreeSet<_>>().len(), 10);
    assert!(warnings.lines().all(|line| line.contains(",title=New surviving mutant")));
}

#[test]
fn github_gets_survivors_of_changed_lines_before_others() {
    let project = Project::package();
    project.replace("src/a.ts", "a9 =", "z9 =").write_report(REPORT, &[("src/a.ts", "SSSSSSSSSS")]);
    let printed = project.run("report --base main --format github --limit 1").stdout;
    assert!(printed.lines().nth(1).unwrap().starts_with("::warning file=src/a.ts,line=9,"));
}

#[test]
fn github_gets_paths_escaped_and_a_pass_as_a_notice() {
    let printed = with_odd_name().run("report --format github --threshold 0").exits(0).stdout;
    assert!(printed.starts_with("::notice title=Mutation tests%3A pass::"));
    assert!(
        printed.contains(
            "\n::warning file=src/50%25 a%2Cb%3Aé.ts,line=1,endLine=1,col=8,endColumn=18,"
        )
    );
}

#[test]
fn gitlab_gets_one_finding_for_each_survivor() {
    let shop = Project::shop_with_base();
    let findings = shop.export("gitlab", "--compare ../base.json --limit 1");
    let distinct = |key| {
        BTreeSet::from_iter(pluck(&findings, key).as_array().unwrap().iter().map(Value::to_string))
    };
    assert_eq!((distinct("fingerprint").len(), distinct("check_name").len()), (74, 2));
    assert_eq!(
        pluck(&findings, "severity"),
        json!([["major"; 38].as_slice(), &["minor"; 36]].concat())
    );
    assert_eq!(
        findings[0]["location"],
        json!({"path": "billing/src/billing/invoice.py", "lines": {"begin": 12}})
    );
    assert!(
        findings[0]["description"]
            .as_str()
            .unwrap()
            .contains("days_since_issue < EARLY_PAYMENT_DAYS")
    );
}

#[test]
fn sarif_has_what_code_scanning_asks_for() {
    let shop = Project::shop();
    let log = shop.export("sarif", "--lane nightly");
    let run = &log["runs"][0];
    assert_eq!([&log["version"], &run["automationDetails"]["id"]], ["2.1.0", "mutjury/nightly/"]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for key in ["shortDescription", "fullDescription", "help"] {
        assert!(
            rules
                .iter()
                .all(|rule| (1..=1024).contains(&rule[key]["text"].as_str().unwrap().len()))
        );
    }
    let (result, findings) = (shop.judge(""), run["results"].as_array().unwrap());
    assert_eq!(findings.len(), 74);
    for (finding, survivor) in findings.iter().zip(result.survivors()) {
        let place = &finding["locations"][0]["physicalLocation"];
        let region = &place["region"];
        assert_eq!(finding["ruleId"], survivor["status"].as_str().unwrap().replace('_', "-"));
        assert_eq!(finding["ruleId"], rules[finding["ruleIndex"].as_u64().unwrap() as usize]["id"]);
        assert_eq!(finding["partialFingerprints"]["primaryLocationLineHash"], survivor["id"]);
        assert_eq!(
            [&place["artifactLocation"]["uri"], &region["endLine"]],
            [&survivor["file"], &survivor["line"]]
        );
        assert!(region["startColumn"].as_u64() < region["endColumn"].as_u64());
    }
}

#[test]
fn sarif_encodes_paths_doubles_braces_and_counts_code_points() {
    let run = &with_odd_name().export("sarif", "")["runs"][0];
    let (finding, region) = (
        &run["results"][0],
        json!({"startLine": 1, "startColumn": 8, "endLine": 1, "endColumn": 18}),
    );
    let place =
        json!({"artifactLocation": {"uri": "src/50%25%20a%2Cb%3A%C3%A9.ts"}, "region": region});
    assert_eq!(
        (&finding["locations"][0]["physicalLocation"], &run["columnKind"]),
        (&place, &json!("unicodeCodePoints"))
    );
    assert!(finding["message"]["text"].as_str().unwrap().ends_with("`{{x: a < b}}` → `{{}}`"));
}

#[test]
fn a_lost_report_never_looks_like_no_findings() {
    let project = Project::package();
    assert!(
        project.run("report lost.json --format github").exits(3).stdout.starts_with("::error ")
    );
    assert_eq!(pluck(&project.export("gitlab", "lost.json"), "severity"), json!(["blocker"]));
    let invocation = &project.export("sarif", "lost.json")["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(invocation["toolExecutionNotifications"][0]["descriptor"]["id"], "bad-input");
}
