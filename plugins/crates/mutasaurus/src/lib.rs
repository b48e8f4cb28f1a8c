//! Reads what Mutasaurus yields for Deno: the value of `run()` saved as JSON, and the extended report.
//!
//! Both forms list every mutant alike, so the host counts those of one run once. Neither gives way to the other: only
//! the first shows failing tests, and only the second the files without mutants.

mod mutants;
mod operators;
mod report;

use mutjury_sdk::{json::Head, *};

pub struct Mutasaurus;
plugin!(Mutasaurus);

impl Plugin for Mutasaurus {
    fn describe() -> Description {
        Description {
            languages: vec![script::language()],
            // It is a library, so its configuration is the script that calls it.
            configs: strings(&["mutasaurus*.{ts,mts,js,mjs}"]),
            places: strings(&["mutasaurus.json", "reports/mutasaurus"]),
            report_files: strings(&["*.json"]),
            scratch_folders: strings(&[".mutasaurus"]),
            ..Description::new("mutasaurus", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let recognise = |file: &String| {
            let head = Head::of(file);
            let is_json = head.has("erroneousMutations")
                || (head.has("totalMutations") && head.has("overallMutationScore") && head.has("sourceFiles"))
                || head.breaks_off_near("{\"totalMutations\":")
                || head.breaks_off_near("{\"metadata\":{\"timestamp\":");
            let is_text = || {
                let text = head.text();
                text.trim_start().starts_with("Mutation Testing Report") && text.contains("Erroneous Mutations:")
            };
            (is_json || is_text()).then(|| Report::new(file, if is_json { "json" } else { "text" }))
        };
        files.iter().filter_map(recognise).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        if form == "text" {
            return Err("Mutasaurus's text report has only totals; save the value of `run()` as JSON".into());
        }
        report::read(&input::only_file()?)
    }

    fn is_inert(path: &str, source: &str) -> bool {
        script::is_inert(path, source)
    }

    /// Code without operators is not called inert, which would excuse it from Stryker too.
    fn is_excluded(path: &str) -> bool {
        source::read(path).is_some_and(|source| !operators::may_hold_any(&source))
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_mentions(text, "mutasaurus")
    }
}
