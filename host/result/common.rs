//! The common report: every mutant in scope, in a form that mutjury reads again. The comments on these types are the
//! descriptions in `schemas/common.schema.json`.

use super::{Document, Trial};
use crate::evidence::{self, Namer, Seen};
use crate::model::{Counts, Id, Status};
use crate::plugin::wit;
use crate::scope::Judged;
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// The mutants of any engine. A key that is not required may be left out or null.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Common report")]
pub struct Report<'a> {
    /// Marks the format, and gives its version.
    #[schemars(extend("const" = 1))]
    mutjury_common: u32,
    /// Why the run cannot be taken as finished, which makes the verdict indeterminate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<String>,
    /// What became of the tests on the unmutated code.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["passed", "failed", "skipped", null]))]
    baseline: Option<&'static str>,
    pub files: Vec<File<'a>>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct File<'a> {
    /// From any one folder of the repository. Without it, the mutants belong to no known file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<&'a str>,
    /// The default is `common`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<&'a str>,
    /// The text that the engine saw. Without it, nothing shows whether the report is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The first and last line of each stretch, if only some lines were mutated.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<(u32, u32)>>,
    /// Its results were copied from an earlier run.
    #[serde(skip_serializing_if = "Option::is_none")]
    carried_over: Option<bool>,
    /// An empty list, beside `source`, says that the engine found nothing to mutate.
    pub mutants: Vec<Mutant<'a>>,
    /// How many further mutants of each status are counted and not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<BTreeMap<Status, u64>>,
}

/// Lines and columns count from 1. Columns are Unicode code points.
#[derive(Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Mutant<'a> {
    /// mutjury's own, from an export. Leave it out elsewhere.
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: Option<String>,
    pub status: Status,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub end_line: Option<u32>,
    /// Just past the mutated text.
    pub end_column: Option<u32>,
    pub mutator: Option<&'a str>,
    /// The function or method that holds it.
    symbol: Option<&'a str>,
    pub original: Option<&'a str>,
    /// Empty for a deletion.
    pub replacement: Option<&'a str>,
    /// The engine's own words for the change.
    pub description: Option<&'a str>,
    pub killed_by: Option<&'a str>,
    pub covering_tests: Option<Vec<&'a str>>,
    /// How many more tests reach it.
    covering_tests_overflow: Option<u32>,
}

impl<'a> Trial<'a> {
    /// `vouches` keeps only the source that the engine is known to have seen.
    pub fn common(&self, document: &Document, vouches: bool) -> Report<'a> {
        let causes = || document.reasons.iter().map(|reason| &*reason.message).collect::<Vec<_>>().join("; ");
        let is_skipped = self.evidence.inputs.iter().any(|input| input.baseline == wit::Baseline::Skipped);
        let without_mutants = self.scope.excused.iter().map(|(path, engine)| File {
            path: Some(path),
            engine: Some(engine),
            source: self.project.tree.read(path),
            ..File::default()
        });
        let judged = self.scope.files.iter().filter(|_| !self.scope.is_empty);
        Report {
            mutjury_common: 1,
            unfinished: (document.verdict == Verdict::Indeterminate).then(causes),
            baseline: is_skipped.then_some("skipped"),
            files: judged.map(|it| self.common_file(it, vouches)).chain(without_mutants).collect(),
        }
    }

    fn common_file(&self, judged: &Judged<'a>, vouches: bool) -> File<'a> {
        let (file, strings) = (judged.file, &self.evidence.strings);
        let source = file.source(&self.project.tree);
        let ids = Namer::new(file, strings, &Vec::from_iter(source.iter().flat_map(|text| text.lines()))).ids();
        let was_seen = |(_, seen): &(usize, Seen)| seen.matches(|| source.clone()) == Some(true);
        let is_kept = !vouches || file.origins.iter().all(was_seen);

        let inputs = || file.origins.iter().map(|(input, _)| &self.evidence.inputs[*input]);
        let path = file.path.as_deref();
        let stretches = inputs().map(|input| input.stretches(path?).map(Vec::from)).collect::<Option<Vec<_>>>();
        let is_carried_over = inputs().any(|input| input.carried_over.iter().any(|other| Some(&**other) == path));

        let listed = file.mutants.iter().zip(ids).filter(|(mutant, _)| judged.includes(mutant));
        let changed_lines = judged.lines();
        let counted = if changed_lines.is_some() { judged.uncertain } else { file.tally };
        File {
            path,
            engine: Some(&file.engine),
            package: Some(&file.package),
            source: source.filter(|_| is_kept),
            lines: changed_lines.or(stretches.map(|all| all.concat())).filter(|_| file.counts().total() > 0),
            carried_over: is_carried_over.then_some(true),
            mutants: listed.map(|(mutant, id)| self.common_mutant(mutant, id)).collect(),
            tally: (counted != Counts::default()).then(|| counted.by_status().filter(|it| it.1 > 0).collect()),
        }
    }

    fn common_mutant(&self, mutant: &evidence::Mutant, id: Id) -> Mutant<'a> {
        let strings = &self.evidence.strings;
        let tests: Vec<_> = mutant.tests(strings).collect();
        Mutant {
            id: Some(id.to_string()),
            status: mutant.status,
            line: mutant.start.line.map(Into::into),
            column: mutant.start.column.map(Into::into),
            end_line: mutant.end.line.map(Into::into),
            end_column: mutant.end.column.map(Into::into),
            mutator: strings.get(mutant.mutator),
            symbol: strings.get(mutant.symbol),
            original: strings.get(mutant.original),
            replacement: strings.get(mutant.replacement),
            description: strings.get(mutant.description),
            killed_by: strings.get(mutant.killed_by),
            covering_tests_overflow: Some(mutant.test_count.saturating_sub(tests.len() as u32)),
            covering_tests: Some(tests),
        }
    }
}
