//! Groups the identical mutants of a file, which make the same change at the same place in lines of
//! the same text. Their ids differ only by their function and by their order.

use super::{CurrentFile, EarlierMutant};
use crate::model::{FileResults, IdBuilder, Mutant, MutantId};
use std::collections::HashMap;

/// The groups of one file's mutants. Each mutant is given by its index in the file, and each group
/// by its index in `members`.
pub struct IdenticalMutants<'a> {
    file: &'a CurrentFile<'a>,
    members: Vec<Vec<usize>>,
    group_of_mutant: Vec<usize>,
    group_by_id: HashMap<MutantId, usize>,
    groups_by_line_text: HashMap<&'a str, Vec<usize>>,
}

impl<'a> IdenticalMutants<'a> {
    /// `ids` are the ids of the file's mutants, and `old_lines` are its lines before the diff.
    pub fn new(file: &'a CurrentFile<'a>, ids: &[MutantId], old_lines: &[&str]) -> Self {
        let mut members: Vec<Vec<usize>> = Vec::new();
        let mut group_of_mutant = Vec::with_capacity(ids.len());
        let mut group_by_content = HashMap::new();
        let mut groups_by_line_text: HashMap<_, Vec<_>> = HashMap::new();
        for (index, mutant) in file.results.mutants.iter().enumerate() {
            // Identical mutants would have the same id if each were alone and in no function.
            let content = ids_of_copies(file, Mutant { symbol: None, ..*mutant }, 1)[0];
            let group = *group_by_content.entry(content).or_insert(members.len());
            if group == members.len() {
                members.push(Vec::new());
                if let Some(text) = file.line_text(index) {
                    groups_by_line_text.entry(text).or_default().push(group);
                }
            }
            members[group].push(index);
            group_of_mutant.push(group);
        }
        let group_by_id = ids.iter().copied().zip(group_of_mutant.iter().copied()).collect();
        let mut groups = Self { file, members, group_of_mutant, group_by_id, groups_by_line_text };
        groups.add_ids_of_removed_lines(old_lines);
        groups
    }

    /// The mutants that are identical to the earlier one with this id, in order. If the file
    /// has no mutant with the id, as after a function was renamed, they are looked for among the
    /// mutants `on_same_line` and on the lines that have the text `old_text`.
    pub fn identical_to(
        &self,
        earlier: &EarlierMutant,
        id: MutantId,
        on_same_line: &[usize],
        old_text: Option<&str>,
    ) -> &[usize] {
        if let Some(&group) = self.group_by_id.get(&id) {
            return &self.members[group];
        }
        let on_same_line = on_same_line.iter().map(|&index| &self.group_of_mutant[index]);
        let on_same_text = old_text.and_then(|text| self.groups_by_line_text.get(text));
        for &group in on_same_line.chain(on_same_text.into_iter().flatten()) {
            let first = &self.file.results.mutants[self.members[group][0]];
            if self.file.ids().could_have_id(first, earlier.symbol, earlier.replacement, id) {
                return &self.members[group];
            }
        }
        &[]
    }

    /// If some identical lines were removed, the ids of the last ones are no longer in the file.
    fn add_ids_of_removed_lines(&mut self, old_lines: &[&str]) {
        let mut old_counts: HashMap<_, usize> = HashMap::new();
        for line in old_lines {
            *old_counts.entry(line.trim()).or_default() += 1;
        }
        for (group, members) in self.members.iter().enumerate() {
            let old_count = self.file.line_text(members[0]).and_then(|text| old_counts.get(text));
            if let Some(&old_count) = old_count
                && old_count > members.len()
            {
                let first = self.file.results.mutants[members[0]];
                for id in ids_of_copies(self.file, first, old_count) {
                    self.group_by_id.entry(id).or_insert(group);
                }
            }
        }
    }
}

/// The ids in a file that has `count` copies of the mutant, and no other mutants.
fn ids_of_copies(file: &CurrentFile, mutant: Mutant, count: usize) -> Vec<MutantId> {
    let copies = FileResults {
        engine: file.results.engine.clone(),
        mutants: vec![Mutant { id: None, ..mutant }; count],
        ..FileResults::default()
    };
    IdBuilder::new(&copies, file.strings, file.lines).at(file.old_path).ids()
}
