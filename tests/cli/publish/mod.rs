//! What mutjury does with a saved result: comments, reviews, issues, the ledger and the baseline.

mod baseline;
mod faults;
mod gitea;
mod ledger;
mod order;
mod posts;
mod review;
