//! Builds what `mutjury history show` prints.

use crate::diagnostics::Error;
use crate::git::Ancestor;
use crate::schema::{HISTORY_VERSION, HistoryDocument, HistoryEntry, RecordHeader};

/// `headers` are from the newest. With a `package`, the records that lack it are left out.
pub fn history(
    lane: &str,
    package: Option<&str>,
    headers: Vec<(Ancestor, RecordHeader)>,
) -> Result<HistoryDocument, Error> {
    let known = headers.first().map(|(_, header)| header.packages.keys().cloned().collect());
    let mut records = Vec::new();
    for (Ancestor { commit, time, .. }, mut header) in headers.into_iter().rev() {
        if let Some(package) = package {
            header.packages.retain(|name, _| name == package);
            let Some(totals) = header.packages.get(package) else { continue };
            header.project = totals.clone();
        }
        records.push(HistoryEntry {
            commit,
            time,
            whole_runs: header.engines,
            figures: header.project.into(),
            packages: header
                .packages
                .into_iter()
                .map(|(name, totals)| (name, totals.into()))
                .collect(),
        });
    }
    let package = package.map(String::from);
    if let Some(name) = package.clone().filter(|_| records.is_empty()) {
        return Err(Error::UnknownPackage { name, known: known.unwrap_or_default() });
    }
    Ok(HistoryDocument { schema_version: HISTORY_VERSION, lane: lane.into(), package, records })
}
