//! Decides whether a change only added tests to a file, or edited them. An edit is anything that
//! might let a mutant survive which the old tests killed.

use super::outline::{FileVersion, Outline, TokenKind, hash};
use super::parse::Detail;
use super::roles::TestRole;
use super::test_statements::{self, TestExtent, TestStatement};
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

/// What a change did to the tests of one file.
#[derive(Debug, PartialEq)]
pub enum TestChange {
    Unchanged,
    /// The change only added whole cases, or imports and helpers that no old test in the file
    /// can be using. The new `fixtures` may still replace those of another file.
    Added {
        fixtures: Vec<String>,
    },
    /// `names` are those of the cases and helpers that were edited or deleted, where they have any.
    Edited {
        names: Vec<String>,
        /// `None` if the edit may affect the cases of other files, as that of a helper may.
        cases: Option<EditedCases>,
    },
}

/// The names of the cases that a file had before an edit.
#[derive(Clone, Debug, PartialEq)]
pub struct EditedCases {
    /// The cases that were edited or deleted, or that the edit may affect.
    pub edited: Vec<String>,
    pub unchanged: Vec<String>,
    /// The classes of which more than a case may have been edited, such as a hook.
    pub classes: Vec<String>,
}

/// Which tests an edit may affect. Later values include the earlier ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum EditExtent {
    #[default]
    NamedCases,
    File,
    OtherFiles,
}

impl TestChange {
    /// An edit of which nothing more is known.
    pub const UNKNOWN_EDIT: Self = Self::Edited { names: Vec::new(), cases: None };
}

/// The differences that have been found so far.
#[derive(Default)]
struct Differences {
    has_additions: bool,
    has_edits: bool,
    extent: EditExtent,
    edited_names: Vec<String>,
    /// The names of new cases that replace something of the same name.
    replacing_cases: Vec<String>,
    new_fixtures: Vec<String>,
}

/// A version is `None` if the file did not exist then.
pub fn test_change(
    old: Option<&FileVersion>,
    new: Option<&FileVersion>,
    extent: TestExtent,
) -> TestChange {
    let read = |version: Option<&FileVersion>| match version {
        Some(version) => version.outline(Detail::CodeAndTests),
        None => Some(Outline::default()),
    };
    let (Some(old_outline), Some(new_outline)) = (read(old), read(new)) else {
        return TestChange::UNKNOWN_EDIT;
    };
    let old_file = test_statements::of_file(&old_outline, extent);
    let new_file = test_statements::of_file(&new_outline, extent);

    let mut found = Differences::default();
    if old.is_some() {
        if old_file.code != new_file.code {
            found.widen(EditExtent::File);
        }
        found.compare_group(&old_file, &new_file, true);
    } else if !new_file.children.is_empty() {
        found.note_addition(&new_file, is_harmless_new_group(&new_file));
    }
    found.compare_doctests(&old_outline.doctests, &new_outline.doctests);

    if found.has_edits {
        if with_role(&old_file, TestRole::Case).is_empty() && old_outline.doctests.is_empty() {
            found.extent = EditExtent::OtherFiles;
        } else if new.is_none() {
            // A test that still used a helper of a deleted file would fail.
            found.extent = EditExtent::File;
        }
        TestChange::Edited { cases: found.divide(&old_file), names: found.edited_names }
    } else if found.has_additions {
        TestChange::Added { fixtures: found.new_fixtures }
    } else {
        TestChange::Unchanged
    }
}

impl Differences {
    /// Cases, groups and imports may change their order. Any other statement must keep its place
    /// among the rest, since it may depend on them.
    fn compare_group(&mut self, old: &TestStatement, new: &TestStatement, is_file: bool) {
        let mut unmatched: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, statement) in new.children.iter().enumerate().rev() {
            unmatched.entry(statement.code).or_default().push(index);
        }

        let mut earliest_place = 0;
        for statement in &old.children {
            let Some(index) = unmatched.get_mut(&statement.code).and_then(Vec::pop) else {
                self.note_edit(statement);
                continue;
            };
            match statement.role {
                Some(TestRole::Group) => self.compare_group(statement, &new.children[index], false),
                Some(TestRole::Case | TestRole::Import) => {}
                _ if index < earliest_place => self.note_edit(statement),
                _ => earliest_place = index,
            }
        }

        // A new declaration may replace something that the old tests know by the same name.
        let used_names = LazyCell::new(|| names_used_in(old, is_file));
        for statement in unmatched.into_values().flatten().map(|index| &new.children[index]) {
            let hides_name = statement.declared_names.iter().any(|name| used_names.contains(name));
            self.note_addition(statement, !hides_name && is_harmless(statement));
        }
    }

    fn compare_doctests(&mut self, old: &[String], new: &[String]) {
        let (old, new): (HashSet<_>, HashSet<_>) = (old.iter().collect(), new.iter().collect());
        if !old.is_subset(&new) {
            self.widen(EditExtent::File);
        }
        self.has_additions |= !new.is_subset(&old);
    }

    fn note_edit(&mut self, statement: &TestStatement) {
        self.widen(extent_of(statement));
        let name = plain_name(statement).filter(|name| !self.edited_names.contains(name));
        self.edited_names.extend(name);
    }

    fn widen(&mut self, extent: EditExtent) {
        self.has_edits = true;
        self.extent = self.extent.max(extent);
    }

    /// Sorts the old file's cases into those that the edits may affect and the others.
    fn divide(&self, old_file: &TestStatement) -> Option<EditedCases> {
        if self.extent == EditExtent::OtherFiles {
            return None;
        }
        let is_whole_file = self.extent == EditExtent::File;
        let cases = with_role(old_file, TestRole::Case).into_iter().filter_map(plain_name);
        let (edited, unchanged) = cases.partition(|name| {
            is_whole_file || self.edited_names.contains(name) || self.replacing_cases.contains(name)
        });
        // Other groups are modules, or have a string for a name.
        let groups =
            with_role(old_file, TestRole::Group).into_iter().filter_map(|group| group.name);
        let classes = groups.filter(|name| is_whole_file && name.starts_with(char::is_uppercase));
        Some(EditedCases { edited, unchanged, classes: classes.map(String::from).collect() })
    }

    fn note_addition(&mut self, statement: &TestStatement, is_harmless: bool) {
        // The fixtures of a new class are for its own cases, but those of a new file may not be.
        let is_file = statement.name.is_none();
        let declared =
            std::iter::once(statement).chain(statement.children.iter().filter(|_| is_file));
        let fixtures = declared.filter(|each| each.role == Some(TestRole::Fixture));
        self.new_fixtures.extend(fixtures.filter_map(|fixture| fixture.name).map(String::from));
        self.has_additions = true;
        if !is_harmless {
            self.widen(extent_of(statement));
            self.replacing_cases.extend(plain_name(statement));
        }
    }
}

/// Which tests can be affected by an edit of this statement.
fn extent_of(statement: &TestStatement) -> EditExtent {
    // The test runner fills in such a name, so it cannot be found among the names of tests.
    let is_template = |name: &str| name.contains(['%', '$', '{', '\\']);
    match statement.role {
        Some(TestRole::Helper | TestRole::Fixture) => EditExtent::OtherFiles,
        Some(TestRole::Case)
            if !statement.affects_others && !statement.name.is_none_or(is_template) =>
        {
            EditExtent::NamedCases
        }
        _ => EditExtent::File,
    }
}

fn plain_name(statement: &TestStatement) -> Option<String> {
    Some(statement.name?.trim_matches(['"', '\'', '`']).into())
}

/// The statements with a role that are in a group, at any depth.
fn with_role<'a>(group: &'a TestStatement, role: TestRole) -> Vec<&'a TestStatement<'a>> {
    let mut found = Vec::new();
    for statement in &group.children {
        found.extend(Some(statement).filter(|statement| statement.role == Some(role)));
        found.extend(with_role(statement, role));
    }
    found
}

/// Whether a new statement leaves the tests around it as they are.
fn is_harmless(statement: &TestStatement) -> bool {
    if statement.affects_others {
        return false;
    }
    match statement.role {
        Some(TestRole::Case | TestRole::Import | TestRole::Fixture | TestRole::Helper) => true,
        Some(TestRole::Group) => is_harmless_new_group(statement),
        // A loop that makes cases is as harmless as they are.
        None => statement.has_case && !statement.has_hook_or_is_branch,
        _ => false,
    }
}

/// The hooks of a new group or file are for its own cases. If it has none, they must be for others.
fn is_harmless_new_group(group: &TestStatement) -> bool {
    group.children.iter().all(|statement| match statement.role {
        Some(TestRole::Header) => true,
        Some(TestRole::Hook) => group.has_case && !statement.affects_others,
        _ => is_harmless(statement),
    })
}

/// The hashes of the words in a group. A word after a dot names a member, which a declaration in a
/// class can replace but one at the top of a file cannot.
fn names_used_in(group: &TestStatement, is_file: bool) -> HashSet<u64> {
    let dot = hash(".");
    let mut names = HashSet::new();
    let mut follows_dot = false;
    for token in group.tokens {
        if token.kind == TokenKind::Code && !(is_file && follows_dot) {
            names.insert(token.text);
        }
        follows_dot = token.text == dot;
    }
    names
}
