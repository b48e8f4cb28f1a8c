//! With `timestampedReports`, each run leaves a folder of its own. Merged with the last, an old kill would hide a new
//! survivor.

use mutjury_sdk::{Report, path};

/// The forms of a report that lies with those of other runs.
pub const NEWEST: &str = "newest";
pub const UNDATED: &str = "undated";

pub fn newest(reports: &[&str]) -> Vec<Report> {
    let times_in = |folder| reports.iter().filter_map(|it| dated(it)).filter(move |it| it.0 == folder).map(|it| it.1);
    let keep = |&report| {
        let form = match dated(report) {
            Some((folder, time)) if times_in(folder).any(|other| other > time) => return None,
            Some((folder, time)) if times_in(folder).any(|other| other < time) => NEWEST,
            None if times_in(path::parent(report)).next().is_some() => UNDATED,
            _ => "xml",
        };
        Some(Report::new(report, form))
    };
    reports.iter().filter_map(keep).collect()
}

/// The folder of all runs and the time of this one, as `yyyyMMddHHmm`.
fn dated(report: &str) -> Option<(&str, &str)> {
    let folder = path::parent(report);
    let time = path::name(folder);
    let is_time = time.len() == 12 && time.starts_with("20") && time.bytes().all(|byte| byte.is_ascii_digit());
    is_time.then(|| (path::parent(folder), time))
}
