//! Implement [`Plugin`], name the type in [`plugin!`], and build for `wasm32-unknown-unknown`.
//! The records are described in `schemas/plugin.wit`.

pub mod code;
pub mod diff;
pub mod glob;
pub mod input;
pub mod json;
mod lines;
pub mod manifest;
pub mod path;
pub mod python;
mod records;
pub mod run;
pub mod script;
pub mod source;
pub mod window;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({ path: "../../../schemas/plugin.wit", world: "plugin", pub_export_macro: true });
}

pub use bindings::mutjury::plugin::host::{declare, share};
pub use bindings::mutjury::plugin::types::*;
pub use records::{emit, strings};

/// An error is a sentence for the user: the cause, then the remedy.
pub type Result<T, E = String> = std::result::Result<T, E>;

pub trait Plugin {
    fn describe() -> Description;

    /// The engine's reports among the files of an input.
    fn find(files: &[String]) -> Vec<Report>;

    /// Emits the mutants of one report that `find` returned, whose files are now the input.
    fn parse(form: &str) -> Result<Run>;

    /// Whether the source plainly holds nothing that the engine would mutate. False when in doubt.
    fn is_inert(_path: &str, _source: &str) -> bool {
        false
    }

    /// Whether the engine's configuration file leaves out this path, which starts at the repository root.
    fn is_excluded(_path: &str) -> bool {
        false
    }

    /// Tells whether a run that recorded these targets took in a path.
    fn targeting(targets: &[String]) -> impl Fn(&str) -> bool {
        let targets: std::collections::BTreeSet<_> = targets.iter().map(String::as_str).collect();
        move |path| targets.contains(path)
    }

    /// The part of a manifest that concerns the engine.
    fn settings(_path: &str, text: &str) -> String {
        manifest::mentions(text, &Self::describe().keywords)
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
        let assess = |path: &String| match source::read(path) {
            Some(source) if P::is_inert(path, &source) => Prospect::NothingToMutate,
            _ if P::is_excluded(path) => Prospect::Excluded,
            _ => Prospect::Mutable,
        };
        paths.iter().map(assess).collect()
    }

    fn targeted(targets: Vec<String>, paths: Vec<String>) -> Vec<bool> {
        paths.iter().map(String::as_str).map(P::targeting(&targets)).collect()
    }

    fn settings(path: String, text: String) -> String {
        P::settings(&path, &text)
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
