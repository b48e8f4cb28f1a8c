//! Decides whether a recorded kill may have been made by a test that the change edits.

use crate::model::{KillingTest, paths};
use crate::project::Project;
use crate::select::{EditedTests, Selection};
use crate::source::EditedCases;
use std::collections::HashMap;

/// What links a kill to an edit, from the closest link to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KillLink {
    /// The killer is a case that was edited.
    Case,
    /// The killer is in the edited file.
    File,
    /// The killer's file names the edited helper or class, or the helper's file.
    Mention,
    Package,
    /// The mutant is in a package inside that of the edit.
    NestedPackage,
}

pub struct EditedKillers<'a> {
    project: &'a Project,
    selection: &'a Selection,
    edits: &'a [EditedTests],
    /// The text of each killer's file at the base. `None` if the file was gone by then.
    texts: HashMap<&'a str, Option<String>>,
}

/// A recorded kill.
struct Kill<'a> {
    /// The path of the mutant's file.
    path: &'a str,
    /// The killer's name, or an empty string if that is unknown.
    test: &'a str,
    /// The path and the text of the killer's file.
    test_file: Option<(&'a str, &'a str)>,
}

/// Whether an engine's tests can use a file.
pub fn may_use(project: &Project, engine: &str, path: &str) -> bool {
    project.plugin_named(engine).is_none_or(|plugin| {
        plugin.patterns.is_language_agnostic() || !project.is_only_for_other_engines(plugin, path)
    })
}

impl<'a> EditedKillers<'a> {
    pub fn new(project: &'a Project, selection: &'a Selection, edits: &'a [EditedTests]) -> Self {
        Self { project, selection, edits, texts: HashMap::new() }
    }

    /// The closest link between the kill of a mutant in `path` and any of the edits.
    pub fn link(
        &mut self,
        path: &str,
        engine: &str,
        killer: Option<&'a KillingTest>,
    ) -> Option<KillLink> {
        let Self { project, selection, edits, texts } = self;
        let test = killer.and_then(|killer| killer.name.as_deref()).unwrap_or_default();
        let test_file = killer.and_then(|killer| killer.file.as_deref()).and_then(|file| {
            let text = texts.entry(file).or_insert_with(|| selection.old_text(project, file));
            Some((file, text.as_deref()?))
        });
        let kill = Kill { path, test, test_file };
        let usable = edits.iter().filter(|edit| may_use(project, engine, &edit.path));
        usable.filter_map(|edit| kill.link_to(project, edit)).min()
    }
}

impl Kill<'_> {
    fn link_to(&self, project: &Project, edit: &EditedTests) -> Option<KillLink> {
        let Some((file, text)) = self.test_file else {
            let link = self.package_link(project, edit)?;
            return Some(if self.is_by_one_of(&edit.names) { KillLink::Case } else { link });
        };
        if file == edit.old_path {
            self.link_in_edited_file(edit)
        } else if let Some(cases) = &edit.cases {
            self.link_by_inheritance(cases, text)
        } else if imports_from_other_package(project, text, edit) {
            Some(KillLink::Mention)
        } else {
            let link = self.package_link(project, edit)?;
            Some(if mentions(text, edit) { KillLink::Mention } else { link })
        }
    }

    /// A kill is left alone only if its killer is known to be as it was.
    fn link_in_edited_file(&self, edit: &EditedTests) -> Option<KillLink> {
        let edited = edit.cases.as_ref().map_or(&edit.names, |cases| &cases.edited);
        if self.is_by_one_of(edited) {
            return Some(KillLink::Case);
        }
        let is_unchanged =
            edit.cases.as_ref().is_some_and(|cases| self.is_by_one_of(&cases.unchanged));
        (!is_unchanged).then_some(KillLink::File)
    }

    /// A class in the killer's file, which has this `text`, may inherit from an edited one.
    fn link_by_inheritance(&self, cases: &EditedCases, text: &str) -> Option<KillLink> {
        if cases.edited.iter().any(|case| is_case(self.test, case) && !text.contains(case)) {
            return Some(KillLink::Case);
        }
        cases.classes.iter().any(|class| text.contains(class)).then_some(KillLink::Mention)
    }

    fn is_by_one_of(&self, cases: &[String]) -> bool {
        cases.iter().any(|case| is_case(self.test, case))
    }

    /// Returns `None` unless the mutant or its killer is in or below the edit's package.
    fn package_link(&self, project: &Project, edit: &EditedTests) -> Option<KillLink> {
        let classify = project.classify();
        let package = classify.package_of(&edit.old_path);
        let files = [self.path].into_iter().chain(self.test_file.map(|(file, _)| file));
        let link = |file| {
            if classify.package_of(file) == package {
                KillLink::Package
            } else {
                KillLink::NestedPackage
            }
        };
        files.filter(|file| paths::contains(package, file)).map(link).min()
    }
}

/// Whether a text has the path of the edited file, from the name of its package's folder onwards.
fn imports_from_other_package(project: &Project, text: &str, edit: &EditedTests) -> bool {
    let package = project.classify().package_of(&edit.old_path);
    let path = paths::relative(paths::parent(package), &edit.old_path).unwrap_or(&edit.old_path);
    let module =
        path.rsplit_once('.').map_or(path, |(module, _)| module).trim_end_matches("/index");
    text.contains(module) || text.contains(&module.replace('/', "."))
}

fn mentions(text: &str, edit: &EditedTests) -> bool {
    let stem = paths::file_name(&edit.old_path).split('.').next().unwrap_or_default();
    let mut names = edit.names.iter().map(String::as_str).chain([stem]);
    names.any(|name| !name.is_empty() && text.contains(name))
}

/// Whether an engine's name for a test means the case that has this name in the source. The engine
/// puts the file or the groups in front, and may add the case's parameters.
fn is_case(test: &str, case: &str) -> bool {
    test.match_indices(case).any(|(start, _)| {
        let (before, after) = (&test[..start], &test[start + case.len()..]);
        !before.ends_with(|character: char| character.is_alphanumeric() || character == '_')
            && (after.is_empty() || after.starts_with(['[', '(', ':', '/']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_found_behind_its_groups_and_before_its_parameters() {
        for (test, case) in [
            ("cart total adds tax", "adds tax"),
            ("tests/test_fee.py::TestFee::test_free[50-True]", "test_free"),
            ("tests::is_free::case_2", "is_free"),
            ("TestFee/over_the_limit", "TestFee"),
        ] {
            assert!(is_case(test, case), "{test}");
        }
    }

    #[test]
    fn a_case_is_not_found_in_a_longer_name_or_in_the_name_of_a_file() {
        for (test, case) in [
            ("cart adds tax", "adds"),
            ("tests::is_free", "free"),
            ("tests/test_fee.py::test_other", "test_fee"),
        ] {
            assert!(!is_case(test, case), "{test}");
        }
    }
}
