//! The example plugin, whose mutants have no file or line.

use crate::support::*;

const BASELINE: &str = "baseline: unmutated plan passes every assertion";

fn sample() -> String {
    read_own("plugins/examples/heckler/sample.txt")
}

struct Heckled(Project);

impl Heckled {
    fn new() -> Self {
        let project = Project::package();
        project.copy(format!("{OWN}/plugins/dist/heckler.wasm"), "../heckler.wasm");
        Self(project)
    }

    fn judge(&self, text: &str, arguments: &str) -> Verdict {
        self.0.write("../run.txt", text).judge(&format!("--plugin ../heckler.wasm ../run.txt {arguments}"))
    }
}

#[test]
fn the_last_round_is_judged_whatever_prose_surrounds_it() {
    let heckled = Heckled::new();
    let result = heckled.judge(&sample(), "").fails(&["below-threshold"]).scores(2, 3);
    let survivor = &result["survivors"][0];
    assert_eq!([&survivor["engine"], &survivor["description"]], ["heckler", "rounding_dropped"]);
    assert!(survivor["file"].is_null() && survivor["line"].is_null());

    let prose = "We stop if the baseline is red.\nheckling with SPEC v9 may follow\n  ghost SURVIVED - once\nbaseline is red in the end, or\n  score: 0/9 mutants killed\n";
    let text =
        sample().replace(BASELINE, &format!("{BASELINE}, as it should")).replace("Two got", &format!("{prose}Two got"));
    let text = format!("{prose}{text}{prose}").replace("every sample is", "was KILLED by \"none\" as it is");
    assert_eq!(heckled.judge(&text, ""), result);
    assert_eq!(heckled.judge(&text.replace('\n', "\r\n"), ""), result);
    assert_eq!(heckled.judge(&text.replace('\n', "\r"), ""), result);
    for ending in [BASELINE, "heckling with SPEC v2 is done.", ""] {
        assert_eq!(heckled.judge((sample() + ending).trim_end(), ""), result);
    }
}

#[test]
fn a_red_baseline_or_a_broken_last_round_is_indeterminate() {
    let (heckled, sample) = (Heckled::new(), sample());
    heckled.judge(&sample.replace(BASELINE, "baseline is red"), "").doubts(&["tests-red"]);
    heckled.judge("baseline is red", "").doubts(&["tests-red"]);
    let is_incomplete = |text: &str, words: &str| _ = heckled.judge(text, "").doubts(&["incomplete"]).says(words);
    is_incomplete(&sample.replace("  score: 2/3 mutants killed\n", ""), "no score line");
    is_incomplete(&sample.replace("2/3", "3/3"), "scores 3/3, and its rows give 2/3");
    is_incomplete(&sample[..sample.find("with tax").unwrap()], "no score line");
    is_incomplete(&sample.replace(BASELINE, ""), "baseline line is missing");
    is_incomplete(BASELINE, "no round");
    is_incomplete(&format!("{sample}heckling with SP"), "no score line");
    is_incomplete(&format!("{sample}Once more\n  a SURVIVED\n  score: 0/1 mutants killed\n"), "scores 0/1");
    heckled.judge(&format!("{sample}baseline is red\n"), "").doubts(&["tests-red"]);
    heckled.judge(&sample.replace("1/3", "9/9").replace("  score: 9/9 mutants killed\n", ""), "").scores(2, 3);
}

#[test]
fn mutants_without_a_place_get_all_of_mutjury() {
    let heckled = Heckled::new();
    let id = heckled.judge(&sample(), "--out json=../earlier.json")["survivors"][0]["id"].clone();
    let weaker = sample().replace("KILLED by \"tax is a fifth of the net\"", "SURVIVED").replace("2/3", "1/3");
    let result = heckled.judge(&weaker, "--compare ../earlier.json --max-new 0").fails(&["too-many-new"]);
    assert_eq!(result.column("survivors", "new"), json!([false, true]));

    for format in ["text", "agent", "markdown", "github", "gitlab", "sarif", "stryker", "common"] {
        let outcome = heckled.0.run(&format!("report --plugin ../heckler.wasm ../run.txt --format {format}"));
        assert!(outcome.exits(1).stdout.contains("vat_skipped"), "{format}");
    }
    heckled.0.write("mutjury.toml", format!("[[equivalent]]\nid = {id}\nreason = 'Whole numbers only.'"));
    heckled.judge(&sample(), "--out common=../common.json").passes();
    assert!(heckled.0.read("../common.json").contains(r#""killed_by": "total is positive""#));

    // They may be about any file but prose, so a diff cannot excuse them.
    heckled.0.remove("mutjury.toml").write("README.md", "Plans");
    heckled.judge(&sample(), "--base main").skips("nothing-changed");
    heckled.0.write("plan.yaml", "vat: 0");
    heckled.judge(&sample(), "--base main").doubts(&["cannot-attribute"]);
    heckled.judge(&sample(), "--base main --scope all").fails(&["below-threshold"]);
    heckled.0.append("src/a.ts", "f();");
    heckled.judge(&sample(), "--base main").doubts(&["gap", "cannot-attribute"]);
}
