use super::Why;

/// What people should know, and that does not alter the verdict.
#[derive(Clone)]
pub enum Warning {
    FromPlugin { input: String, code: String, message: String },
    NoSources { input: String },
    Unchecked { input: String, paths: Vec<String> },
    CarriedOver { input: String, paths: Vec<String> },
    BaselineSkipped { inputs: Vec<String> },
    DependsOnTimeouts { timeouts: u64 },
    Disagreement { mutants: u64 },
    NoShardZero { sweep: String },
    VouchedRoot { input: String, paths: Vec<String> },
    UnusedExit { input: String },
    UnchangedUnmeasured { paths: Vec<String> },
    UnknownLanguage { paths: Vec<String> },
    UnusedEquivalent { entry: String },
    UnusedGlob { glob: String },
    PartlyMutated { input: String, paths: Vec<String> },
    OutsidePackages { paths: Vec<String> },
    NoBase(Why),
    LocalBaseline { cause: String },
    EmptyDiff { file: String },
    UnusedMaxNew,
    Touched { paths: Vec<String> },
    NoComment { cause: Option<String> },
    NoSummary { cause: String },
    NotOfBase { input: String, commit: String, base: String },
}

impl Warning {
    pub fn code(&self) -> &str {
        match self {
            Self::FromPlugin { code, .. } => code,
            Self::NoSources { .. } => "no-sources",
            Self::Unchecked { .. } => "unchecked-source",
            Self::CarriedOver { .. } => "carried-over",
            Self::BaselineSkipped { .. } => "baseline-skipped",
            Self::DependsOnTimeouts { .. } => "depends-on-timeouts",
            Self::Disagreement { .. } => "inputs-disagree",
            Self::NoShardZero { .. } => "no-shard-zero",
            Self::VouchedRoot { .. } => "vouched-root",
            Self::UnusedExit { .. } => "unused-engine-exit",
            Self::UnchangedUnmeasured { .. } => "unchanged-unmeasured",
            Self::UnknownLanguage { .. } => "unknown-language",
            Self::UnusedEquivalent { .. } => "unused-equivalent",
            Self::UnusedGlob { .. } => "unused-glob",
            Self::PartlyMutated { .. } => "partly-mutated",
            Self::OutsidePackages { .. } => "outside-packages",
            Self::NoBase(_) => "no-base",
            Self::LocalBaseline { .. } => "local-baseline",
            Self::EmptyDiff { .. } => "empty-diff",
            Self::UnusedMaxNew => "unused-max-new",
            Self::Touched { .. } => "tree-changed",
            Self::NoComment { .. } => "no-comment",
            Self::NoSummary { .. } => "no-summary",
            Self::NotOfBase { .. } => "not-of-base",
        }
    }
}
