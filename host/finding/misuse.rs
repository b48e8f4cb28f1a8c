use super::{AddressFault, Breach};

/// Why there is no verdict at all.
pub enum Misuse {
    Folder { path: String, cause: String },
    Config { file: String, fault: ConfigFault },
    UnknownEngine { name: String, known: Vec<String> },
    Target { given: String, fault: TargetFault },
    BadRoot { given: String },
    AmbiguousRoot { input: String, roots: Vec<String> },
    Output { path: String, cause: String },
    Threads { cause: String },
    Plugins { cause: String },
    Plugin { path: String, fault: PluginFault },
    UnknownSurvivor { id: String },
    Address(AddressFault),
    Scratch { folder: String, cause: Option<String> },
    Ledger { file: String, fault: LedgerFault },
    UnknownCommit { revision: String },
    OtherLane { input: String, lane: String },
}

/// Why a file cannot be loaded as a plugin.
pub enum PluginFault {
    Unreadable(String),
    Pin { path: String, pinned: Option<String>, sha256: String },
    NotWasm { is_lfs_pointer: bool },
    Module { uses_wasi: bool },
    Damaged(String),
    Wasi { import: String },
    NoParser,
    Version { version: String, is_newer: bool },
    Mismatch(String),
    Description(Breach),
    Crashed(Breach),
    SameName { name: String, other: String },
}

pub enum ConfigFault {
    Unreadable(String),
    Invalid(String),
    RuleWithoutGate,
    Command,
    EquivalentWithoutReason,
    EquivalentShape,
    NoProduction,
}

pub enum TargetFault {
    Missing,
    Outside,
    Ambiguous(Vec<String>),
    NotProduction(String),
}

/// Why a file cannot hold the ledger.
pub enum LedgerFault {
    Unreadable(String),
    NotUtf8,
    Markers,
    Conflict,
}
