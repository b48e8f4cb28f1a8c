/// What `baseline set` did.
pub enum BaselineStep {
    Set { lane: String, commit: String, remote: Option<String> },
    Left { lane: String, why: Unfit },
    Failed { lane: String, cause: String },
    NotPushed { lane: String, remote: String, cause: String },
    NoRemote,
}

/// Why a result cannot move a baseline.
pub enum Unfit {
    NotGood,
    OfAChange,
    OfOneEngine,
    NoCommit,
}
