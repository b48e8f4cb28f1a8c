//! Keeps a comment, a review, an issue, a baseline or a ledger up to date with a saved result.

pub mod baseline;
pub mod ledger;
mod order;
pub mod post;
pub mod review;

/// The result of a full run on the default lane, at the commit `0123456789abcdef`.
#[cfg(test)]
fn result_of_full_run(verdict: crate::model::Verdict) -> crate::schema::ResultDocument<'static> {
    let json = serde_json::json!({
        "schema_version": 1, "verdict": verdict, "lane": crate::model::DEFAULT_LANE,
        "scope": {"mode": "all", "reason": "", "head": "0123456789abcdef", "since_baseline": false},
        "detected": 0, "valid": 0, "kills_needed": 0, "counts": crate::model::Counts::default(),
        "reasons": [], "warnings": [], "files": [], "packages": [], "unmeasured": [],
        "survivors": [], "inputs": [], "sweeps": [],
    });
    serde_json::from_value(json).unwrap()
}
