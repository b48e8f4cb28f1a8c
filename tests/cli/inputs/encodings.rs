//! A file that a tool re-encoded or reformatted gives the same result as the original, or a message
//! that names the cause.

use crate::support::*;

const OPTIONS: &str = "--diff pr.diff --scope lines";

/// The shop, with a configuration and a diff of `web` in `pr.diff`.
fn shop_with_diff() -> Project {
    let shop = Project::shop();
    shop.write("mutjury.toml", "threshold = 70\n")
        .commit()
        .write("pr.diff", shop.git(&["diff", "main", "--", "web"]));
    shop
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The text as Windows tools save it, in three encodings, and without its last line end.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into(),
        text.trim_end().into(),
    ]
}

/// The text as a CI log shows it.
fn with_timestamps(text: &str) -> String {
    text.lines().map(|line| format!("2026-12-20T07:00:06.3127701Z {line}\n")).collect()
}

/// Prints JSON with the keys of every object in reverse order, and tabs for indents.
fn with_reversed_keys(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(" ,\n\t");
    match value {
        Value::Array(items) => {
            format!("[ {} ]", join(items.iter().map(with_reversed_keys).collect()))
        }
        Value::Object(members) => {
            let members = members
                .iter()
                .rev()
                .map(|(key, value)| format!("{} : {}", json!(key), with_reversed_keys(value)));
            format!("{{\n\t{}\n}}", join(members.collect()))
        }
        scalar => scalar.to_string(),
    }
}

#[test]
fn no_encoding_changes_the_result() {
    let shop = shop_with_diff();
    let expected = shop.judge(OPTIONS);
    for file in
        [&format!("web/{REPORT}"), "pricing/mutants.out/outcomes.json", "mutjury.toml", "pr.diff"]
    {
        for (number, saved) in encodings(&shop.read(file)).iter().enumerate() {
            assert_eq!(
                shop.write(file, saved).judge(OPTIONS),
                expected,
                "{file}, encoding {number}"
            );
        }
    }
}

#[test]
fn neither_the_order_of_keys_nor_their_layout_changes_the_result() {
    let shop = Project::shop();
    let expected = shop.judge("");
    for file in [
        &format!("web/{REPORT}"),
        "pricing/mutants.out/outcomes.json",
        "pricing/mutants.out/mutants.json",
        "billing/mutants/src/billing/vat.py.meta",
        "billing/mutants/mutmut-stats.json",
    ] {
        let document: Value = serde_json::from_str(&shop.read(file)).unwrap();
        for saved in [document.to_string(), with_reversed_keys(&document)] {
            assert_eq!(shop.write(file, saved).judge(""), expected, "{file}");
        }
    }
}

#[test]
fn encoding_colours_and_timestamps_do_not_change_the_result_of_a_log() {
    let (project, log) = (
        Project::recorded_run("cargo-mutants/sweep-logs"),
        "artifacts/mutants-ring-buf-1/sweep.log",
    );
    let (text, expected) = (project.read(log), project.judge(log));
    let coloured = text.replace("MISSED", "\x1b[1;31mMISSED\x1b[0m");
    let others = [with_timestamps(&coloured).into(), text.replace('\n', "\r").into()];
    for (number, saved) in encodings(&text).iter().chain(&others).enumerate() {
        assert_eq!(project.write(log, saved).judge(log), expected, "form {number}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_as_good_as_a_file() {
    let (shop, report) = (shop_with_diff(), format!("web/{REPORT}"));
    let expected = shop.judge(&format!("{report} {OPTIONS}"));
    shop.write("../wide.json", &encodings(&shop.read(&report))[0]);
    for arguments in [
        "- --diff <(cat pr.diff) < ../wide.json",
        "<(cat ../wide.json) --diff - < pr.diff",
        "/dev/stdin --diff pr.diff --config <(cat mutjury.toml) < <(cat ../wide.json)",
    ] {
        let result = shop
            .run_after_shell("", &format!("report --format json --scope lines {arguments}"))
            .json_result();
        assert_eq!(
            (&result["counts"], &result["survivors"]),
            (&expected["counts"], &expected["survivors"])
        );
    }
}

#[test]
fn an_unreadable_format_is_named() {
    let (shop, report) = (shop_with_diff(), format!("web/{REPORT}"));
    let (json, diff) = (shop.read(&report), shop.read("pr.diff"));
    let both = |save: fn(&str) -> Vec<u8>| [save(&json), save(&diff)];
    for ([json, diff], message) in [
        (both(|text| with_timestamps(text).into()), "timestamps"),
        (both(|text| utf16(text, u16::to_le_bytes)), "UTF-16 without a byte-order mark"),
        (both(|_| b"\x1f\x8b\x08\0".into()), "compressed"),
        (both(|_| b"PK\x03\x04\x14\0".into()), "compressed"),
        (both(|_| b"version https://git-lfs.github.com/spec/v1\n".into()), "git lfs pull"),
    ] {
        shop.write("../saved", json)
            .judge("../saved")
            .is_indeterminate(&["bad-input"])
            .mentions(message);
        let result = shop.write("../saved", diff).judge("--diff ../saved").mentions(message);
        assert_eq!(result["verdict"], "indeterminate");
    }
    shop.write("../saved", json.replace('{', "\x1b[1;39m{\x1b[0m"))
        .judge("../saved")
        .mentions("colour codes");
}
