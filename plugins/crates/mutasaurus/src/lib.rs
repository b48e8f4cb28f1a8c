//! Reads the two JSON outputs of Mutasaurus, for Deno: the saved value of `run()`, and the extended
//! report.
//!
//! Both describe each mutant in the same way, so the host counts it once if it is given both.
//! Neither supersedes the other: only the value of `run()` shows failing tests, and only the
//! extended report shows the files that have no mutants.

mod mutants;
mod operators;
mod report;

use mutjury_sdk::json::Head;
use mutjury_sdk::settings::{SettingsParser, before_wildcard};
use mutjury_sdk::{
    Description, Plugin, Report, Result, Run, input, manifest, plugin, script, settings_parser,
    strings,
};

pub struct Mutasaurus;
plugin!(Mutasaurus);
settings_parser!(Mutasaurus);

impl Plugin for Mutasaurus {
    fn describe() -> Description {
        let script = script::language()
            .mutates("arithmetic comparison")
            .may_mutate("bitwise assignment other");
        Description {
            languages: vec![script],
            // Mutasaurus is a library, so its configuration is the script that calls it.
            configs: strings(&["mutasaurus*.{ts,mts,js,mjs}"]),
            places: strings(&["mutasaurus.json", "reports/mutasaurus"]),
            report_files: strings(&["*.json"]),
            scratch_folders: strings(&[".mutasaurus"]),
            ..Description::new("mutasaurus", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let mut reports = Vec::new();
        for file in files {
            let head = Head::read(file);
            if is_json_report(&head) {
                reports.push(Report::new(file, "json"));
            } else if is_text_report(head.text()) {
                reports.push(Report::new(file, "text"));
            }
        }
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        if form == "text" {
            let message =
                "Mutasaurus's text report has only totals; save the value of `run()` as JSON";
            return Err(message.into());
        }
        report::read(&input::only_file()?)
    }

    fn has_nothing_to_mutate(path: &str) -> bool {
        script::is_only_markup(path)
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_members_mentioning(text, "mutasaurus")
    }
}

impl SettingsParser for Mutasaurus {
    fn test_settings(path: &str, text: &str) -> String {
        script::test_settings(path, text)
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        script::imports(path, text)
    }

    fn sources(_path: &str, text: &str) -> Vec<String> {
        let globs = script::literal_list(text, "sourceFiles").unwrap_or_default();
        let sources = globs.iter().map(|glob| before_wildcard(glob.trim_start_matches("./")));
        sources.filter(|source| !source.is_empty()).collect()
    }
}

fn is_json_report(head: &Head) -> bool {
    let is_extended_report = ["totalMutations", "overallMutationScore", "sourceFiles"]
        .iter()
        .all(|key| head.has_key(key));
    is_extended_report
        || head.has_key("erroneousMutations")
        || head.is_truncated_and_starts_like("{\"totalMutations\":")
        || head.is_truncated_and_starts_like("{\"metadata\":{\"timestamp\":")
}

/// The text report is recognised only so that `parse` can tell the user what to pass in its place.
fn is_text_report(head: &str) -> bool {
    head.trim_start().starts_with("Mutation Testing Report")
        && head.contains("Erroneous Mutations:")
}
