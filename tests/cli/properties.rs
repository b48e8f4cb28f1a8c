//! What holds for every input, tried on random ones. A failure prints its seed, and `MUTJURY_SEEDS=0..500` tries more.

use crate::support::*;
use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag};

const FILES: [&str; 2] = ["src/a.ts", "src/b.ts"];

fn for_seeds(count: u64, check: impl Fn(&mut Rng)) {
    let range = std::env::var("MUTJURY_SEEDS").unwrap_or(format!("0..{count}"));
    let (first, end) = range.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// Two files of sixty lines.
fn project() -> Project {
    Project::with(&[("package.json", "{}"), (FILES[0], &code("a", 60)), (FILES[1], &code("b", 60))])
}

/// A letter for each line of each file. The first mutant is valid, and broken ones are few.
fn statuses(rng: &mut Rng) -> Vec<char> {
    let letters = rng.choice(["KKKKTSSSNNUI..", "KKKKKKKKKKKKKSE", "KSSSSSSN........"]).unwrap().as_bytes();
    ['S'].into_iter().chain((1..120).map(|_| *rng.choice(letters).unwrap() as char)).collect()
}

fn report(project: &Project, path: &str, statuses: &[char]) {
    let [a, b] = [&statuses[..60], &statuses[60..]].map(String::from_iter);
    project.report(path, &[(FILES[0], &a), (FILES[1], &b)]);
}

/// All but the account of the inputs and their sweeps, and the packages, which are named after those.
fn substance(result: Verdict) -> Value {
    let mut result = result.clone();
    result.as_object_mut().unwrap().retain(|key, _| !matches!(&**key, "inputs" | "sweeps" | "packages"));
    result
}

#[test]
fn order_duplication_and_sharding_change_nothing() {
    let project = project();
    for_seeds(20, |rng| {
        let (all, count) = (statuses(rng), rng.usize(1..6));
        report(&project, "../whole.json", &all);

        let homes: Vec<_> = all.iter().map(|_| [rng.usize(..count), rng.usize(..4 * count)]).collect();
        let mut inputs = Vec::new();
        for (shard, path) in (0..count).map(|shard| (shard, format!("../{shard}.json"))) {
            let share =
                all.iter().zip(&homes).map(|(status, homes)| if homes.contains(&shard) { *status } else { '.' });
            report(&project, &path, &Vec::from_iter(share));
            project.edit_json(&path, |it| rng.shuffle(it["files"][FILES[0]]["mutants"].as_array_mut().unwrap()));
            project.copy(&path, &format!("{path}.copy"));
            inputs.extend([path.clone(), path.clone() + ".copy", path].into_iter().take(rng.usize(1..=3)));
        }
        let result = project.judge(&inputs.join(" "));
        rng.shuffle(&mut inputs);
        assert_eq!(project.judge(&inputs.join(" ")), result);
        assert_eq!(substance(result), substance(project.judge("../whole.json")));
    });
}

#[test]
fn no_cut_off_report_gets_a_verdict() {
    for (case, input, file, ending) in [
        ("stryker/mutate-limited", "reports", REPORT, "}"),
        ("stryker/html-only", "reports", "reports/mutation/mutation.html", "\"thresholds\":"),
        ("cargo-mutants/mixed", "mutants.out", "mutants.out/outcomes.json", "}"),
        ("cargo-mutants/v25-mixed", "mutants.out", "mutants.out/mutants.json", "]"),
        ("mutmut/statuses", "mutants", "mutants/pump/control.py.meta", "}"),
        ("mutmut/statuses", "mutants", "mutants/pump/control.py", "def "),
        ("mutmut/v2.5.1", "junit.xml", "junit.xml", ">"),
    ] {
        let project = Project::case(case);
        assert_ne!(project.judge(input)["verdict"], "indeterminate", "{file}");
        let whole = project.read(file);
        let end = whole.rfind(ending).unwrap();
        for_seeds(4, |rng| {
            // The two ends are where a cut is hardest to see.
            for length in [rng.usize(..40), rng.usize(..end), end - rng.usize(..40)] {
                let result = project.write(file, &whole.as_bytes()[..length]).judge(input);
                assert_eq!(result["verdict"], "indeterminate", "{length} bytes of {file}");
            }
        });
    }
}

#[test]
fn the_kills_that_are_needed_are_enough_and_one_fewer_is_not() {
    let project = project();
    for_seeds(20, |rng| {
        let mut all = statuses(rng);
        let judge = |all: &[char], threshold: f64| {
            report(&project, REPORT, all);
            project.judge(&format!("--threshold {threshold}"))
        };
        // Whole and round thresholds are those that a score can meet exactly.
        let (score, step) = (judge(&all, 0.0)["score"].as_f64().unwrap(), rng.choice([1, 100, 500]).unwrap());
        let threshold = f64::from(rng.u32((score * 100.0) as u32 + 2..=10_000).next_multiple_of(step)) / 100.0;
        let needed = judge(&all, threshold).fails(&["below-threshold"])["kills_needed"].as_u64().unwrap() as usize;

        let mut survivors: Vec<_> = (0..all.len()).filter(|at| "SN".contains(all[*at])).collect();
        rng.shuffle(&mut survivors);
        survivors[1..needed].iter().for_each(|at| all[*at] = 'K');
        assert_eq!(judge(&all, threshold).fails(&["below-threshold"])["kills_needed"], 1);
        all[survivors[0]] = 'K';
        judge(&all, threshold).passes();
    });
}

/// Every piece of it is marked by a `§`, which none of mutjury's own words holds.
fn markup(rng: &mut Rng, most: usize) -> String {
    const PIECES: [&str; 20] = [
        "`",
        "``",
        "```",
        "````",
        "~~~",
        "\n",
        "\n\n",
        "\r",
        "\n```\n",
        "\n    ",
        "|",
        "\\",
        " ",
        "\t",
        "<b>",
        "</details>",
        "<!--",
        "[a](b)",
        "\u{2028}",
        "😀😀😀😀",
    ];
    (0..rng.usize(1..most)).map(|_| rng.choice(PIECES).unwrap().to_owned() + ["", "§"][rng.usize(..2)]).collect()
}

#[test]
fn markdown_always_fits_and_never_leaves_its_fences() {
    for_seeds(10, |rng| {
        let (project, most) = (Project::folder(), rng.choice([4, 40, 1000]).unwrap());
        let names: Vec<_> =
            (0..rng.usize(1..60)).map(|at| format!("src/{at}{}.ts", markup(rng, 8).replace('\\', ""))).collect();
        for name in &names {
            let line = |_| format!("x < {}\n", markup(rng, most).replace(['\n', '\r', '\u{2028}'], ""));
            project.write(name, String::from_iter((0..8).map(line)));
        }
        project.report(REPORT, &Vec::from_iter(names.iter().map(|name| (name.as_str(), "SSNSKSSS"))));
        project.edit_json(REPORT, |report| {
            let files = report["files"].as_object_mut().unwrap().values_mut();
            for mutant in files.flat_map(|file| file["mutants"].as_array_mut().unwrap()) {
                ["replacement", "mutatorName"].iter().for_each(|key| mutant[key] = json!(markup(rng, most)));
                mutant["location"]["end"]["line"] =
                    json!(rng.u64(mutant["location"]["end"]["line"].as_u64().unwrap()..9));
                mutant["coveredBy"] = json!(["1"]);
            }
            report["testFiles"] = json!({"": {"tests": [{"id": "1", "name": markup(rng, most)}]}});
        });
        let limit = rng.choice([1, 10, 5000]).unwrap();
        project
            .run(&format!("report {REPORT} --limit {limit} --out markdown=../comment --out issue=../issue"))
            .exits(1);
        ["../comment", "../issue"].into_iter().for_each(|file| assert_contained(&project.read(file)));
    });
}

fn assert_contained(body: &str) {
    assert!(body.len() <= 65_536, "{} bytes", body.len());
    let (mut is_fenced, mut code, mut html) = (false, String::new(), String::new());
    // A fence that is left open would swallow the last word.
    for event in Parser::new_ext(&format!("{body}\n\nafterword"), Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_fenced = true,
            Event::End(_) => is_fenced = false,
            Event::Code(text) => code += &text,
            Event::Text(text) if is_fenced => code += &text,
            Event::Text(text) => assert!(!text.contains(['§', '`', '😀']), "{text}"),
            Event::Html(text) | Event::InlineHtml(text) => html += &text,
            _ => {}
        }
    }
    assert!(code.contains("src/") && !code.contains("afterword") && !html.contains(['§', '😀']));
    assert_eq!(html.matches("<details>").count(), html.matches("</details>").count());
}

#[test]
fn the_survivors_that_are_shown_are_the_first_of_all() {
    let project = project();
    for_seeds(10, |rng| {
        report(&project, REPORT, &statuses(rng));
        let show = format!("report --limit {}", rng.usize(..15));
        // JSON lists every survivor, so with it none is left out before the ranking.
        assert_eq!(project.run(&show).stdout, project.run(&format!("{show} --out json=../all.json")).stdout);
    });
}
