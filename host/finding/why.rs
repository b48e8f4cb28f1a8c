/// Why a selection or a scope is what it is.
#[derive(Clone)]
pub enum Why {
    Changed { files: usize },
    ChangedLines { files: usize },
    Unclaimed { files: usize },
    Targets { files: usize },
    NoProductionChanged,
    Triggered { path: String, trigger: Trigger, others: usize },
    NoDiffAsked,
    AllAsked,
    NoBase { base: String, fault: BaseFault },
    NoBaseline { lane: String, fault: BaselineFault },
    BadDiff { file: String, fault: DiffFault },
}

/// A kind of file whose change can alter the fate of any mutant.
#[derive(Clone, Copy)]
pub enum Trigger {
    Test,
    Configuration,
    Script,
    Manifest,
    Configured,
}

#[derive(Clone)]
pub enum BaseFault {
    NoRepository,
    NoRemote,
    /// The CI system knows of a pull request but does not say where it goes.
    NoTarget,
    FetchFailed(String),
    NoMergeBase,
    /// The target holds the pull request already, as a fork's branch of that name does.
    HeadInTarget,
    /// The checkout is not of the pull request.
    HeadAbsent(String),
    GitFailed(String),
}

#[derive(Clone)]
pub enum BaselineFault {
    NoRepository,
    Unset,
    NoAncestor(String),
    FetchFailed(String),
}

#[derive(Clone)]
pub enum DiffFault {
    Unreadable(String),
    NotADiff,
    Disguised(crate::disguise::Disguise),
    Broken {
        line: usize,
    },
    /// The working tree is not the diff's new side.
    Disagrees {
        path: String,
    },
}
