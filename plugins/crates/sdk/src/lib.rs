//! The SDK for mutjury plugins that are written in Rust.
//!
//! Implement [`Plugin`], pass the type to [`plugin!`], and build for `wasm32-unknown-unknown`.
//! The records, such as [`Mutant`] and [`Run`], are generated from `schemas/plugin.wit`, which
//! describes each field. "The host" is mutjury itself, which calls the plugin.

pub mod advise;
pub mod code;
pub mod diff;
pub mod glob;
pub mod input;
pub mod json;
mod language;
mod line_index;
pub mod manifest;
pub mod narrow;
mod output;
pub mod path;
pub mod python;
mod records;
pub mod run;
pub mod script;
pub mod settings;
pub mod source;
pub mod utf8_reader;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "plugin",
        pub_export_macro: true,
    });
}

pub use bindings::mutjury::plugin::types::*;
pub use language::Marker;
pub use output::{Partition, declare, emit, partition};
pub use records::{short_list, strings};

use std::collections::BTreeSet;

/// A result whose error is a message for the user. The message says what happened, then what to
/// do. The host puts the name of the report in front of it.
pub type Result<T, E = String> = std::result::Result<T, E>;

/// Reads the reports of one mutation engine.
pub trait Plugin {
    /// Names the engine, its languages and its files.
    fn describe() -> Description;

    /// Picks the engine's reports from the files of an input. Return damaged reports too, so that
    /// `parse` can say what is wrong with them.
    fn find(files: &[String]) -> Vec<Report>;

    /// Reads one report that `find` returned, and passes its mutants to [`emit`]. During this call
    /// the [`input`] is that report alone, and `form` is its [`Report::form`].
    fn parse(form: &str) -> Result<Run>;

    /// Whether a source file certainly contains nothing to mutate. Return false when unsure,
    /// because a file for which this is true needs no mutants to pass. If the host has a grammar
    /// for the language, use [`Language::mutates`] instead, and the host reads the source itself.
    fn has_nothing_to_mutate(_path: &str) -> bool {
        false
    }

    /// Whether the engine's configuration excludes a file. The path starts at the repository root.
    fn is_excluded(_path: &str) -> bool {
        false
    }

    /// Returns a function that says whether a run with these [`Run::targets`] included a path. By
    /// default, each target is the path of one file.
    fn target_matcher(targets: &[String]) -> impl Fn(&str) -> bool {
        let targets: BTreeSet<_> = targets.iter().map(String::as_str).collect();
        move |path| targets.contains(path)
    }

    /// Extracts the part of a package manifest that concerns the engine. A change to that part
    /// calls for a full run.
    fn settings(_path: &str, text: &str) -> String {
        manifest::lines_mentioning(text, &Self::describe().keywords)
    }
}

impl<P: Plugin> bindings::exports::mutjury::plugin::parser::Guest for P {
    fn describe() -> Description {
        P::describe()
    }

    fn find() -> Vec<Report> {
        P::find(&input::files())
    }

    fn parse(form: String) -> Result<Run> {
        P::parse(&form)
    }

    fn assess(paths: Vec<String>) -> Vec<Prospect> {
        paths.iter().map(|path| assess_file::<P>(path)).collect()
    }

    fn targeted(targets: Vec<String>, paths: Vec<String>) -> Vec<bool> {
        let is_targeted = P::target_matcher(&targets);
        paths.iter().map(|path| is_targeted(path)).collect()
    }

    fn settings(path: String, text: String) -> String {
        P::settings(&path, &text)
    }
}

fn assess_file<P: Plugin>(path: &str) -> Prospect {
    if P::has_nothing_to_mutate(path) {
        Prospect::NothingToMutate
    } else if P::is_excluded(path) {
        Prospect::Excluded
    } else {
        Prospect::Mutable
    }
}

/// Exports a [`Plugin`] from the crate.
#[macro_export]
macro_rules! plugin {
    ($plugin:ident) => {
        #[cfg(target_arch = "wasm32")]
        $crate::bindings::export!($plugin with_types_in $crate::bindings);
    };
}
