//! Finds the lines of production files that changed as code. Comments, formatting, test code and
//! functions that only moved are no change.

use super::functions::{FunctionOutline, functions};
use super::markers::MarkerEffect;
use super::outline::{FileVersion, Outline, Token, TokenKind};
use super::parse::Detail;
use super::roles::Role;
use super::token_diff::{self, TokenDiff};
use crate::model::{FileChange, LineRange, LineSet};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// A changed file. A version is `None` if the file did not exist then, or was not production code.
pub struct ChangedSource<'a> {
    pub change: &'a FileChange,
    pub old: Option<FileVersion<'a>>,
    pub new: Option<FileVersion<'a>>,
}

/// What a change did to the production code of one file. All lines are those of the new file.
#[derive(Default)]
pub struct CodeChange {
    /// The lines that changed as code.
    pub lines: BTreeSet<u32>,
    /// The same lines, joined across the comments and blank lines between them. `None` if all of
    /// the file's code changed, or if its text is unknown.
    pub ranges: Option<LineSet>,
    /// Whether whole lines of code were removed, which leaves no changed line behind.
    pub has_removals: bool,
    /// The functions that have a changed line or lost one.
    pub functions: Vec<FunctionOutline>,
    /// The lines at which the change switches mutation off.
    pub switched_off: BTreeSet<u32>,
}

/// One version of a file, split into what can move and what cannot.
#[derive(Default)]
struct CodeVersion {
    outline: Outline,
    movable: Vec<MovableFunction>,
}

/// A named function that means the same wherever it stands among the declarations of its owner.
struct MovableFunction {
    /// A hash of the function's name and the names of its owners.
    name: u64,
    /// A hash of `name` and of the function's tokens, apart from its visibility.
    content: u64,
    placement: Placement,
    tokens: Range<usize>,
    line: u32,
    /// The `placement` of the same function in the other version, once that function is found.
    other_placement: Option<Placement>,
}

/// What may differ about a function that only moved.
#[derive(Clone, Copy)]
struct Placement {
    /// A hash of the function's visibility.
    visibility: u64,
    /// The line of the marker that starts the switched-off region around the function, if any.
    switched_off_from: Option<u32>,
}

/// Returns one answer for each file. They are compared together, since functions move between them.
pub fn code_changes(files: &[ChangedSource]) -> Vec<CodeChange> {
    let mut versions: Vec<Option<(CodeVersion, CodeVersion)>> =
        files.par_iter().map(read_versions).collect();
    for (old, new) in versions.iter_mut().flatten() {
        match_within_file(&mut old.movable, &mut new.movable);
    }
    match_between_files(&mut versions);

    let answer =
        |(file, versions): (&ChangedSource, Option<(CodeVersion, CodeVersion)>)| match versions {
            Some((old, new)) => CodeChange::between(&old, &new),
            None => CodeChange::assuming_the_worst(file),
        };
    files.par_iter().zip(versions).map(answer).collect()
}

/// Returns `None` unless both versions have an outline.
fn read_versions(file: &ChangedSource) -> Option<(CodeVersion, CodeVersion)> {
    // A file that was only renamed has no code to compare.
    if file.old.is_some() && file.new.is_some() && file.change.has_same_text() {
        return Some(Default::default());
    }
    let read = |version: &Option<FileVersion>| match version {
        Some(version) => version.outline(Detail::Code).map(CodeVersion::new),
        None => Some(CodeVersion::default()),
    };
    Some((read(&file.old)?, read(&file.new)?))
}

/// Of several functions with one name, the last wins in some languages. So they match only if all of
/// them are unchanged and in their old order.
fn match_within_file(old: &mut [MovableFunction], new: &mut [MovableFunction]) {
    let mut by_name: HashMap<u64, [Vec<&mut MovableFunction>; 2]> = HashMap::new();
    for (version, functions) in [old, new].into_iter().enumerate() {
        for function in functions {
            by_name.entry(function.name).or_default()[version].push(function);
        }
    }
    for [old, new] in by_name.into_values() {
        let content = |function: &&mut MovableFunction| function.content;
        if old.iter().map(content).eq(new.iter().map(content)) {
            for (old, new) in old.into_iter().zip(new) {
                new.match_with(old);
            }
        }
    }
}

/// Each function that left one file can account for one function that arrived in another.
fn match_between_files(versions: &mut [Option<(CodeVersion, CodeVersion)>]) {
    let mut departed: HashMap<u64, Vec<(usize, &mut MovableFunction)>> = HashMap::new();
    let mut arrived = Vec::new();
    for (file, versions) in versions.iter_mut().enumerate() {
        let Some((old, new)) = versions else { continue };
        for function in old.movable.iter_mut().filter(|function| !function.is_matched()) {
            departed.entry(function.content).or_default().push((file, function));
        }
        for function in new.movable.iter_mut().filter(|function| !function.is_matched()) {
            arrived.push((file, function));
        }
    }
    for (file, function) in arrived {
        if let Some(candidates) = departed.get_mut(&function.content)
            && let Some(index) = candidates.iter().position(|(origin, _)| *origin != file)
        {
            function.match_with(candidates.swap_remove(index).1);
        }
    }
}

impl CodeChange {
    fn between(old: &CodeVersion, new: &CodeVersion) -> Self {
        let TokenDiff { changed_lines: mut lines, removals, mut switched_off } =
            token_diff::compare(&old.unmatched_tokens(), &new.unmatched_tokens());
        for function in &new.movable {
            let Some(before) = function.other_placement else { continue };
            let Placement { visibility, switched_off_from } = function.placement;
            if visibility != before.visibility
                || switched_off_from.is_some() != before.switched_off_from.is_some()
            {
                lines.insert(function.line);
            }
            if before.switched_off_from.is_none() {
                switched_off.extend(switched_off_from);
            }
        }

        let functions =
            functions_touching(&new.outline, &lines.union(&removals).copied().collect());
        let ranges = joined_ranges(&new.outline, &lines);
        Self { lines, ranges, has_removals: !removals.is_empty(), functions, switched_off }
    }

    /// Every line that the diff has counts, and any of them may be a marker.
    fn assuming_the_worst(file: &ChangedSource) -> Self {
        let mut worst = Self { has_removals: file.old.is_some(), ..Self::default() };
        let Some(new @ FileVersion { text: Some(text), markers, .. }) = &file.new else {
            return worst;
        };
        for (text, line) in text.lines().zip(1..) {
            if file.old.is_none() || file.change.touches(LineRange::single(line)) {
                worst.lines.insert(line);
                if markers.find(text).is_some_and(|(effect, _)| effect != MarkerEffect::On) {
                    worst.switched_off.insert(line);
                }
            }
        }
        if worst.lines.len() < text.lines().count() {
            worst.ranges = Some(worst.lines.iter().copied().map(LineRange::single).collect());
        }
        if let Some(outline) = new.outline(Detail::DespiteErrors) {
            worst.functions = functions_touching(&outline, &worst.lines);
        }
        worst
    }
}

fn joined_ranges(outline: &Outline, changed: &BTreeSet<u32>) -> Option<LineSet> {
    let code = outline.tokens.iter().filter(|token| token.is_significant() && !token.is_test_code);
    let unchanged: BTreeSet<u32> =
        code.map(|token| token.line).filter(|line| !changed.contains(line)).collect();
    if unchanged.is_empty() && !changed.is_empty() {
        return None;
    }
    let changed = Vec::from_iter(changed.iter().copied());
    let runs = changed.chunk_by(|line, next| unchanged.range(line..next).next().is_none());
    Some(runs.map(|run| LineRange { first: run[0], last: run[run.len() - 1] }).collect())
}

fn functions_touching(outline: &Outline, lines: &BTreeSet<u32>) -> Vec<FunctionOutline> {
    let mut functions = functions(outline);
    functions.retain(|FunctionOutline { lines: own, .. }| {
        lines.range(own.first..=own.last).next().is_some()
    });
    functions
}

impl CodeVersion {
    fn new(outline: Outline) -> Self {
        let indices = outline.with_role(Role::Function);
        let movable = indices.filter_map(|index| MovableFunction::new(&outline, index)).collect();
        Self { outline, movable }
    }

    /// The production code outside the functions that both versions have.
    fn unmatched_tokens(&self) -> Vec<Token> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        for function in self.movable.iter().filter(|function| function.is_matched()) {
            tokens.extend_from_slice(&self.outline.tokens[start..function.tokens.start]);
            start = function.tokens.end;
        }
        tokens.extend_from_slice(&self.outline.tokens[start..]);
        tokens.retain(|token| token.is_significant() && !token.is_test_code);
        tokens
    }
}

impl MovableFunction {
    /// Returns `None` for a function without a name, in test code, or inside other code that runs,
    /// such as an `if` or another function.
    fn new(outline: &Outline, index: usize) -> Option<Self> {
        let function = &outline.elements[index];
        let mut name = DefaultHasher::new();
        function.name.as_ref()?.hash(&mut name);
        for above in outline.ancestors(index).map(|above| &outline.elements[above]) {
            if above.has(Role::Function) || above.constructs().next().is_some() {
                return None;
            }
            if above.has(Role::Owner) {
                above.name.hash(&mut name);
            }
        }
        if outline.is_within(index, Role::TestCode) {
            return None;
        }

        let (mut content, mut visibility) = (name.clone(), DefaultHasher::new());
        for token in &outline.tokens[function.tokens.clone()] {
            if token.kind == TokenKind::Visibility {
                token.text.hash(&mut visibility);
            } else if token.is_significant() && !token.is_test_code {
                token.key().hash(&mut content);
            }
        }
        Some(Self {
            name: name.finish(),
            content: content.finish(),
            placement: Placement {
                visibility: visibility.finish(),
                switched_off_from: outline.switched_off_from(function.own_line),
            },
            tokens: function.tokens.clone(),
            line: function.own_line,
            other_placement: None,
        })
    }

    fn is_matched(&self) -> bool {
        self.other_placement.is_some()
    }

    fn match_with(&mut self, other: &mut Self) {
        self.other_placement = Some(other.placement);
        other.other_placement = Some(self.placement);
    }
}
