//! Properties that are true for every input, checked on random inputs. A failure prints its seed,
//! and `MUTJURY_SEEDS=0..500` tries more seeds.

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

/// A project with two files of sixty lines.
fn two_long_files() -> Project {
    Project::with_files(&[
        ("package.json", "{}"),
        (FILES[0], &typescript("a", 60)),
        (FILES[1], &typescript("b", 60)),
    ])
}

/// A status for each line of both files. The first mutant is valid, and few mutants are broken.
fn random_statuses(rng: &mut Rng) -> Vec<char> {
    let pool =
        rng.choice(["KKKKTSSSNNUI..", "KKKKKKKKKKKKKSE", "KSSSSSSN........"]).unwrap().as_bytes();
    ['S'].into_iter().chain((1..120).map(|_| *rng.choice(pool).unwrap() as char)).collect()
}

fn write_statuses(project: &Project, path: &str, statuses: &[char]) {
    let [a, b] = [&statuses[..60], &statuses[60..]].map(String::from_iter);
    project.write_report(path, &[(FILES[0], &a), (FILES[1], &b)]);
}

/// Removes the keys that depend on how the mutants are spread over inputs. Packages are among them
/// because they are named after inputs and sweeps.
fn without_input_details(result: JsonResult) -> Value {
    let mut result = result.clone();
    result
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !matches!(&**key, "inputs" | "sweeps" | "packages"));
    result
}

#[test]
fn order_duplication_and_sharding_change_nothing() {
    let project = two_long_files();
    for_seeds(20, |rng| {
        let (all, count) = (random_statuses(rng), rng.usize(1..6));
        write_statuses(&project, "../complete.json", &all);

        // Each mutant is in one shard, and some are in a second shard too.
        let shards_of_mutant: Vec<_> =
            all.iter().map(|_| [rng.usize(..count), rng.usize(..4 * count)]).collect();
        let mut inputs = Vec::new();
        for (shard, path) in (0..count).map(|shard| (shard, format!("../{shard}.json"))) {
            let in_shard = all.iter().zip(&shards_of_mutant).map(|(status, shards_of_mutant)| {
                if shards_of_mutant.contains(&shard) { *status } else { '.' }
            });
            write_statuses(&project, &path, &Vec::from_iter(in_shard));
            project.edit_json(&path, |report| {
                rng.shuffle(report["files"][FILES[0]]["mutants"].as_array_mut().unwrap())
            });
            project.copy(&path, &format!("{path}.copy"));
            inputs.extend(
                [path.clone(), path.clone() + ".copy", path].into_iter().take(rng.usize(1..=3)),
            );
        }
        let result = project.judge(&inputs.join(" "));
        rng.shuffle(&mut inputs);
        assert_eq!(project.judge(&inputs.join(" ")), result);
        assert_eq!(
            without_input_details(result),
            without_input_details(project.judge("../complete.json"))
        );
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
        let project = Project::recorded_run(case);
        assert_ne!(project.judge(input)["verdict"], "indeterminate", "{file}");
        let complete = project.read(file);
        let end = complete.rfind(ending).unwrap();
        for_seeds(4, |rng| {
            // The two ends are where a cut is hardest to see.
            for length in [rng.usize(..40), rng.usize(..end), end - rng.usize(..40)] {
                let result = project.write(file, &complete.as_bytes()[..length]).judge(input);
                assert_eq!(result["verdict"], "indeterminate", "{length} bytes of {file}");
            }
        });
    }
}

#[test]
fn the_kills_that_are_needed_are_enough_and_one_fewer_is_not() {
    let project = two_long_files();
    for_seeds(20, |rng| {
        let mut all = random_statuses(rng);
        let judge = |all: &[char], threshold: f64| {
            write_statuses(&project, REPORT, all);
            project.judge(&format!("--threshold {threshold}"))
        };
        // Round thresholds get extra weight, because a score can meet them exactly.
        let (score, step) =
            (judge(&all, 0.0)["score"].as_f64().unwrap(), rng.choice([1, 100, 500]).unwrap());
        let threshold =
            f64::from(rng.u32((score * 100.0) as u32 + 2..=10_000).next_multiple_of(step)) / 100.0;
        let needed = judge(&all, threshold).fails(&["below-threshold"])["kills_needed"]
            .as_u64()
            .unwrap() as usize;

        let mut survivors: Vec<_> =
            (0..all.len()).filter(|index| "SN".contains(all[*index])).collect();
        rng.shuffle(&mut survivors);
        for index in &survivors[1..needed] {
            all[*index] = 'K';
        }
        assert_eq!(judge(&all, threshold).fails(&["below-threshold"])["kills_needed"], 1);
        all[survivors[0]] = 'K';
        judge(&all, threshold).passes();
    });
}

/// Returns random markup with `§` mixed in. mutjury never prints that character itself, so it shows
/// where data ends up.
fn random_markup(rng: &mut Rng, max_pieces: usize) -> String {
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
    (0..rng.usize(1..max_pieces))
        .map(|_| rng.choice(PIECES).unwrap().to_owned() + ["", "§"][rng.usize(..2)])
        .collect()
}

#[test]
fn markdown_always_fits_and_never_leaves_its_fences() {
    for_seeds(10, |rng| {
        let (project, max_pieces) = (Project::folder(), rng.choice([4, 40, 1000]).unwrap());
        let names: Vec<_> = (0..rng.usize(1..60))
            .map(|index| format!("src/{index}{}.ts", random_markup(rng, 8).replace('\\', "")))
            .collect();
        for name in &names {
            let line = |_| {
                format!(
                    "x < {}\n",
                    random_markup(rng, max_pieces).replace(['\n', '\r', '\u{2028}'], "")
                )
            };
            project.write(name, String::from_iter((0..8).map(line)));
        }
        project.write_report(
            REPORT,
            &Vec::from_iter(names.iter().map(|name| (name.as_str(), "SSNSKSSS"))),
        );
        project.edit_json(REPORT, |report| {
            let files = report["files"].as_object_mut().unwrap().values_mut();
            for mutant in files.flat_map(|file| file["mutants"].as_array_mut().unwrap()) {
                for key in ["replacement", "mutatorName"] {
                    mutant[key] = json!(random_markup(rng, max_pieces));
                }
                mutant["location"]["end"]["line"] =
                    json!(rng.u64(mutant["location"]["end"]["line"].as_u64().unwrap()..9));
                mutant["coveredBy"] = json!(["1"]);
            }
            report["testFiles"] =
                json!({"": {"tests": [{"id": "1", "name": random_markup(rng, max_pieces)}]}});
        });
        let limit = rng.choice([1, 10, 5000]).unwrap();
        project
            .run(&format!(
                "report {REPORT} --limit {limit} --out markdown=../comment --out issue=../issue"
            ))
            .exits(1);
        for file in ["../comment", "../issue"] {
            assert_data_stays_in_code(&project.read(file));
        }
    });
}

fn assert_data_stays_in_code(body: &str) {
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
fn limit_shows_the_same_survivors_whether_or_not_all_are_listed() {
    let project = two_long_files();
    for_seeds(10, |rng| {
        write_statuses(&project, REPORT, &random_statuses(rng));
        let show = format!("report --limit {}", rng.usize(..15));
        // JSON lists every survivor, so asking for it keeps all of them until they are ranked.
        assert_eq!(
            project.run(&show).stdout,
            project.run(&format!("{show} --out json=../all.json")).stdout
        );
    });
}
