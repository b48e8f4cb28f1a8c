//! The optional interface through which a built-in plugin sets its engine up, and explains known
//! problems. Implement [`Adviser`], and pass the type to [`adviser!`](crate::adviser).

use crate::{path, source};
use std::collections::BTreeMap;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../../schemas/plugin.wit",
        world: "advising",
        pub_export_macro: true,
        with: {
            "mutjury:plugin/types@1.1.0": crate::bindings::mutjury::plugin::types,
            "mutjury:plugin/host@1.1.0": crate::bindings::mutjury::plugin::host,
        },
    });
}

pub use bindings::exports::mutjury::plugin::adviser::{
    Addition, CiSetup, EngineEntry, Installation, Package, PlannedPackage, Proposal, Repository,
};

/// The folders and files in which a project keeps the commands of its CI.
const CI_PATHS: &[&str] =
    &[".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/", ".gitlab-ci.yml"];

/// Tells `mutjury init` how to set an engine up, and the user how to fix a known problem.
pub trait Adviser {
    /// The program and the arguments that print the version of the language's runtime.
    const RUNTIME_COMMAND: &[&str] = &[];

    /// Returns the least that makes the engine work.
    fn propose(repository: &Repository) -> Proposal;

    /// Looks for a known problem in the output of a job that failed in `root`. The answer says what
    /// happened, then what to do.
    fn diagnose(_repository: &Repository, _root: &str, _output: &str) -> Option<String> {
        None
    }
}

impl<A: Adviser> bindings::exports::mutjury::plugin::adviser::Guest for A {
    fn runtime_command() -> Vec<String> {
        crate::strings(A::RUNTIME_COMMAND)
    }

    fn propose(repository: Repository) -> Proposal {
        A::propose(&repository)
    }

    fn diagnose(repository: Repository, root: String, output: String) -> Option<String> {
        A::diagnose(&repository, &root, &output)
    }
}

/// Exports an [`Adviser`] from the crate.
#[macro_export]
macro_rules! adviser {
    ($adviser:ident) => {
        #[cfg(target_arch = "wasm32")]
        $crate::advise::bindings::export!($adviser with_types_in $crate::advise::bindings);
    };
}

/// The first two numbers of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Finds the first version in a text such as `v20.1.0`, `^3.2` or `Python 3.11.7`.
    pub fn find(text: &str) -> Option<Self> {
        let start = text.find(|character: char| character.is_ascii_digit())?;
        let end = text[start..].find(|it: char| !it.is_ascii_digit() && it != '.');
        let mut numbers = text[start..][..end.unwrap_or(text.len() - start)].split('.');
        let major = numbers.next()?.parse().ok()?;
        Some(Self(major, numbers.next().and_then(|minor| minor.parse().ok()).unwrap_or(0)))
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.0, self.1)
    }
}

impl Repository {
    pub fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// The paths from `folder` of the files below it.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.files.iter().filter_map(move |file| path::relative(folder, file))
    }

    /// The nearest file with one of these names, in a folder or above it.
    pub fn nearest(&self, folder: &str, names: &[&str]) -> Option<String> {
        for folder in path::self_and_folders_above(folder) {
            let mut candidates = names.iter().map(|name| path::join(folder, name));
            if let Some(file) = candidates.find(|file| self.has_file(file)) {
                return Some(file);
            }
        }
        None
    }

    /// Groups files by the nearest folder above them that has a file with one of these names. A
    /// file without such a folder belongs to the top folder.
    pub fn group_by_manifest<'a>(
        &self,
        files: impl IntoIterator<Item = &'a String>,
        names: &[&str],
    ) -> BTreeMap<String, Vec<String>> {
        let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for file in files {
            let manifest = self.nearest(path::parent(file), names).unwrap_or_default();
            groups.entry(path::parent(&manifest).into()).or_default().push(file.clone());
        }
        groups
    }

    /// The version of the runtime on the user's machine.
    pub fn installed_version(&self) -> Option<Version> {
        Version::find(&self.runtime)
    }

    /// The version of a runtime that the project asks for in a folder. It is in one of `files`,
    /// such as `.nvmrc`, or under one of the `tools` in the file of a version manager.
    pub fn pinned_version(&self, folder: &str, files: &[&str], tools: &[&str]) -> Option<Version> {
        let own_file = self.nearest(folder, files).and_then(|file| source::read(&file));
        let mut lines = own_file.iter().flat_map(|text| text.lines());
        if let Some(version) = lines.find(|line| !line.starts_with('#')).and_then(Version::find) {
            return Some(version);
        }
        let shared = self.nearest(folder, &[".tool-versions", "mise.toml", ".mise.toml"])?;
        source::read(&shared)?.lines().find_map(|line| {
            let (tool, version) = line.split_once([' ', '=', '\t'])?;
            if tools.contains(&tool) { Version::find(version) } else { None }
        })
    }

    /// Whether one line of the project's CI files has all of these texts.
    pub fn ci_has_line_with(&self, texts: &[&str]) -> bool {
        let is_for_ci = |file: &&String| CI_PATHS.iter().any(|start| file.starts_with(start));
        let has_all = |line: &str| texts.iter().all(|text| line.contains(text));
        let mut files = self.files.iter().filter(is_for_ci).filter_map(|file| source::read(file));
        files.any(|text| text.lines().any(has_all))
    }
}

impl Default for Proposal {
    fn default() -> Self {
        let ci = CiSetup {
            actions: vec![],
            image: String::new(),
            image_commands: vec![],
            commands: vec![],
            extra: vec![],
        };
        Self {
            packages: vec![],
            additions: vec![],
            installations: vec![],
            ci,
            notes: vec![],
            extra: vec![],
        }
    }
}

impl Proposal {
    pub fn add_package(
        &mut self,
        root: &str,
        files: Vec<String>,
        facts: Vec<String>,
    ) -> &mut PlannedPackage {
        let package =
            PlannedPackage { root: root.into(), files, facts, entry: None, extra: vec![] };
        self.packages.push_mut(package)
    }

    /// Adds text to the end of a file, which need not exist.
    pub fn append(&mut self, path: String, text: String) {
        self.additions.push(Addition { path, text, after_line: None, extra: vec![] });
    }

    pub fn insert_after_line(&mut self, path: String, line: u32, text: String) {
        self.additions.push(Addition { path, text, after_line: Some(line), extra: vec![] });
    }

    /// Has the host print a command, unless one of the programs exists.
    pub fn install(&mut self, command: String, programs: Vec<String>) {
        self.installations.push(Installation { command, programs, extra: vec![] });
    }

    /// Notes each manifest above these files that `parse` refuses, because that is why the plugin
    /// finds nothing in it.
    pub fn note_invalid_manifests(
        &mut self,
        repository: &Repository,
        files: &[String],
        name: &str,
        parse: impl Fn(&str) -> Result<(), String>,
    ) {
        for folder in repository.group_by_manifest(files, &[name]).keys() {
            let file = path::join(folder, name);
            if let Some(Err(cause)) = source::read(&file).map(|text| parse(&text)) {
                let note = format!(
                    "{file} is invalid ({cause}); correct it, and run `mutjury init` again"
                );
                self.notes.push(note);
            }
        }
    }

    pub fn use_action(&mut self, name: &str, inputs: &[(&str, &str)]) {
        let inputs = inputs.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        self.ci.actions.push((name.into(), inputs));
    }
}

impl PlannedPackage {
    /// Asks for an `[[engine]]` in `mutjury.toml`. Both arguments may be empty.
    pub fn add_entry(&mut self, command: &[&str], comment: &str) {
        let command = crate::strings(command);
        self.entry = Some(EngineEntry { command, comment: comment.into(), extra: vec![] });
    }
}

/// Returns a word as the shell must get it. No path has the NUL character that cannot be quoted.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

/// Returns a line for the shell that runs a command in a folder, and then is where it was before.
pub fn command_in(folder: &str, command: &str) -> String {
    if folder.is_empty() {
        return command.into();
    }
    // `cd` would take a name that starts with a dash for an option.
    let dot = if folder.starts_with('-') { "./" } else { "" };
    format!("(cd {dot}{} && {command})", shell_word(folder))
}

/// Returns a list of strings as JSON and TOML write it.
pub fn list_literal<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let quoted = items.into_iter().map(|item| serde_json::Value::from(item.as_ref()).to_string());
    format!("[{}]", Vec::from_iter(quoted).join(", "))
}

/// Returns the text between `start` and the next `end` on the same line.
pub fn text_between<'a>(output: &'a str, start: &str, end: char) -> Option<&'a str> {
    let (_, rest) = output.split_once(start)?;
    Some(rest.lines().next()?.split_once(end)?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_the_first_two_numbers() {
        for (text, expected) in [
            ("v20.20.2\n", Some(Version(20, 20))),
            ("openjdk version \"21\" 2023-09-19", Some(Version(21, 0))),
            (">=3.9,<4", Some(Version(3, 9))),
            ("lts/*", None),
            ("99999999999", None),
        ] {
            assert_eq!(Version::find(text), expected, "{text}");
        }
    }

    #[test]
    fn the_name_of_a_folder_is_one_word_for_the_shell() {
        assert_eq!(command_in("", "a"), "a");
        assert_eq!(command_in("web/app", "a"), "(cd web/app && a)");
        assert_eq!(command_in("-$(b) c", "a"), "(cd ./'-$(b) c' && a)");
    }
}
