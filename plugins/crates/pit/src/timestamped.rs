//! Picks the newest run when `timestampedReports` has left a folder for each. If the runs were
//! merged, a mutant that an old run killed would hide a new survivor.

use mutjury_sdk::{Report, path};

/// The form of a report that has older runs next to it.
pub const NEWEST_FORM: &str = "newest";
/// The form of a report that has no timestamp, but has timestamped runs next to it.
pub const UNDATED_FORM: &str = "undated";
const ONLY_RUN_FORM: &str = "xml";

/// Drops each report that has a newer run next to it, and gives the others their form.
pub fn without_older_runs(paths: &[&str]) -> Vec<Report> {
    let runs: Vec<_> = paths.iter().filter_map(|path| TimestampedRun::of_report(path)).collect();
    let mut reports = Vec::new();
    for path in paths {
        let Some(run) = TimestampedRun::of_report(path) else {
            let has_runs = runs.iter().any(|run| run.parent == path::parent(path));
            reports.push(Report::new(path, if has_runs { UNDATED_FORM } else { ONLY_RUN_FORM }));
            continue;
        };
        let siblings: Vec<_> = runs.iter().filter(|other| other.parent == run.parent).collect();
        let has_newer = siblings.iter().any(|other| other.time > run.time);
        let has_older = siblings.iter().any(|other| other.time < run.time);
        if !has_newer {
            reports.push(Report::new(path, if has_older { NEWEST_FORM } else { ONLY_RUN_FORM }));
        }
    }
    reports
}

struct TimestampedRun<'a> {
    /// The folder that contains the folders of all runs.
    parent: &'a str,
    /// The name of this run's folder, in the format `yyyyMMddHHmm`.
    time: &'a str,
}

impl<'a> TimestampedRun<'a> {
    fn of_report(report: &'a str) -> Option<Self> {
        let folder = path::parent(report);
        let time = path::file_name(folder);
        let is_timestamp = time.len() == 12
            && time.starts_with("20")
            && time.bytes().all(|byte| byte.is_ascii_digit());
        is_timestamp.then(|| Self { parent: path::parent(folder), time })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_folder_keeps_only_its_newest_run() {
        let paths =
            ["a/202601010000/m.xml", "a/202602010000/m.xml", "a/m.xml", "b/202501010000/m.xml"];
        let reports = without_older_runs(&paths);
        let kept: Vec<_> = reports.iter().map(|report| (&*report.path, &*report.form)).collect();
        let expected =
            [(paths[1], NEWEST_FORM), (paths[2], UNDATED_FORM), (paths[3], ONLY_RUN_FORM)];
        assert_eq!(kept, expected);
    }
}
