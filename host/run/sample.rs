//! Takes the sample for `--max-mutants`. It depends only on the mutants, so every shard and every
//! later run of the same change takes the same one.

use crate::model::{LineRange, LineSet};
use crate::schema::{ListedFile, ListedMutant, MutantChoice};
use std::collections::BTreeMap;

/// Leaves at most `size` mutants chosen. Each file comes with its lines in scope, unless all are.
///
/// Every changed line gets one mutant before any gets a second. A line's own mutants come before
/// those that only reach into it. Ids are hashes, so their order serves as a random one.
pub fn take(files: Vec<(&mut ListedFile, Option<LineSet>)>, size: usize) {
    let mut ranked = Vec::new();
    for (file, in_scope) in files {
        let mut by_line: BTreeMap<u32, Vec<(u32, &mut ListedMutant)>> = BTreeMap::new();
        for mutant in file.mutants.iter_mut().filter(|one| one.choice == MutantChoice::Chosen) {
            let first = mutant.about.line.unwrap_or(0);
            let last = mutant.about.end_line.unwrap_or(first).max(first);
            let line = in_scope.as_ref().and_then(|set| set.first_among(LineRange { first, last }));
            by_line.entry(line.unwrap_or(first)).or_default().push((last - first, mutant));
        }
        for mut on_line in by_line.into_values() {
            on_line.sort_by_cached_key(|(extra_lines, mutant)| {
                (*extra_lines, mutant.about.id.clone())
            });
            ranked.extend(on_line.into_iter().map(|(_, mutant)| mutant).enumerate());
        }
    }
    ranked.sort_by_cached_key(|(rank, mutant)| (*rank, mutant.about.id.clone()));
    for (_, mutant) in ranked.into_iter().skip(size) {
        mutant.choice = MutantChoice::NotSampled;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::MutantDescription;

    /// The first and last lines of the mutants that stay chosen.
    fn sample(spans: &[(u32, u32)], in_scope: Option<LineSet>, size: usize) -> Vec<(u32, u32)> {
        let mutant = |(index, &(first, last)): (usize, &(u32, u32))| ListedMutant {
            about: MutantDescription {
                id: format!("{index:012}"),
                line: Some(first),
                end_line: Some(last),
                ..MutantDescription::default()
            },
            ..ListedMutant::default()
        };
        let (path, package) = Default::default();
        let mutants = spans.iter().enumerate().map(mutant).collect();
        let mut file = ListedFile { path, package, mutated_lines: None, mutants };
        take(vec![(&mut file, in_scope)], size);
        let chosen = spans.iter().zip(&file.mutants);
        chosen
            .filter(|(_, one)| one.choice == MutantChoice::Chosen)
            .map(|(span, _)| *span)
            .collect()
    }

    #[test]
    fn every_line_gets_a_mutant_before_any_gets_a_second() {
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..200 {
            let lines: Vec<u32> = (0..random.usize(1..30)).map(|_| random.u32(1..8)).collect();
            let spans: Vec<_> = lines.iter().map(|&line| (line, line)).collect();
            let size = random.usize(1..30);
            let taken = sample(&spans, None, size);
            assert_eq!(taken.len(), size.min(spans.len()));

            let count = |list: &[(u32, u32)], span| list.iter().filter(|own| **own == span).count();
            let most = spans.iter().map(|&span| count(&taken, span)).max().unwrap();
            for &span in &spans {
                assert!(count(&taken, span) >= count(&spans, span).min(most - 1));
            }
        }
    }

    #[test]
    fn a_mutant_of_the_whole_body_comes_after_those_of_the_changed_line() {
        let changed = LineSet::from_iter([LineRange::single(5)]);
        assert_eq!(sample(&[(1, 9), (5, 5), (5, 5)], Some(changed), 2), [(5, 5), (5, 5)]);
    }
}
