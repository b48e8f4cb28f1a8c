//! The verdict, as a pure function of the scope, the evidence and the gates.

mod gates;
mod packages;

pub use packages::Package;

use crate::config::Gate;
use crate::evidence::{Evidence, Input};
use crate::finding::{Breach, Reason, Subject, Warning};
use crate::model::Counts;
use crate::scope::{Judged, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// So many mutants without one that is valid are no longer bad luck.
const SUSPICIOUSLY_MANY: u64 = 10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    Indeterminate,
    NotApplicable,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<Warning>,
    pub counts: Counts,
    pub kills_needed: u64,
    pub packages: Vec<Package>,
}

/// What stays the same whichever files are judged.
struct Court<'a> {
    inputs: &'a [Input],
    gates: gates::Gates<'a>,
}

pub fn judge(scope: &Scope, evidence: &Evidence, gates: &[Gate]) -> Judgement {
    let court = Court { inputs: &evidence.inputs, gates: gates::Gates { gates, is_widened: scope.is_widened } };
    let files: Vec<_> = scope.files.iter().collect();
    if scope.is_empty {
        let reason = Reason::NothingChanged { inert: scope.unmeasured.clone() };
        return Judgement {
            warnings: scope.warnings.clone(),
            ..Judgement::new(Verdict::NotApplicable, vec![reason], &[])
        };
    }
    let doubts: Vec<_> = evidence.doubts.iter().chain(&scope.doubts).cloned().collect();
    let mut judgement = court.judge(&files, doubts.clone());
    // Once a plugin has hung, every later call of it is refused for that same cause.
    let mut hung = BTreeSet::new();
    judgement.reasons.retain(|reason| match reason {
        Reason::PluginFailed { plugin, breach: Breach::Time, .. } => hung.insert(plugin.clone()),
        _ => true,
    });
    judgement.warnings.extend(evidence.warnings.iter().chain(&scope.warnings).cloned());
    Judgement { packages: packages::judge(&court, &files, &doubts), ..judgement }
}

impl Judgement {
    fn new(verdict: Verdict, reasons: Vec<Reason>, files: &[&Judged]) -> Self {
        let counts = files.iter().map(|judged| judged.counts).sum();
        Self { verdict, reasons, warnings: Vec::new(), counts, kills_needed: 0, packages: Vec::new() }
    }
}

impl Court<'_> {
    /// The first of these that applies decides.
    fn judge(&self, files: &[&Judged], mut doubts: Vec<Reason>) -> Judgement {
        doubts.extend(self.pending(files));
        let broken = mostly_broken(files, false);
        doubts.extend(if broken.is_empty() && self.gates.is_widened { mostly_broken(files, true) } else { broken });
        let unattributable = self.gates.unattributable(files).into_iter();
        doubts.extend(
            unattributable
                .map(|(input, count)| Reason::CannotAttribute { input: self.inputs[input].label.clone(), count }),
        );
        doubts.extend(self.gates.uncomparable(files));

        let misses = self.gates.misses(files, |counts| counts);
        let kills_needed = misses.iter().map(gates::shortfall).max().unwrap_or(0);
        let mut judgement = Judgement { kills_needed, ..Judgement::new(Verdict::Pass, Vec::new(), files) };
        if !doubts.is_empty() {
            (judgement.verdict, judgement.reasons) = (Verdict::Indeterminate, doubts);
        } else if judgement.counts.valid() == 0 {
            (judgement.verdict, judgement.reasons) = (Verdict::NotApplicable, vec![Reason::NoMutants]);
        } else if !misses.is_empty() {
            (judgement.verdict, judgement.reasons) = (Verdict::Fail, misses);
        } else if !self.gates.misses(files, timeouts_as_survivors).is_empty() {
            judgement.warnings.push(Warning::DependsOnTimeouts { timeouts: judgement.counts.timeout });
        }
        judgement
    }

    /// The inputs that left mutants in scope unjudged, unless their own doubt already says why.
    fn pending(&self, files: &[&Judged]) -> Vec<Reason> {
        let unjudged = files.iter().filter(|judged| judged.counts.pending + judged.uncertain.pending > 0);
        let inputs =
            self.origins(unjudged.copied()).into_iter().filter(|it| it.counts.pending > 0 && it.doubt().is_none());
        inputs
            .map(|input| Reason::Incomplete { input: input.label.clone(), counts: input.counts, cause: None })
            .collect()
    }

    /// The inputs that these files come from, each once.
    fn origins<'j>(&self, files: impl Iterator<Item = &'j Judged<'j>>) -> Vec<&Input> {
        let indices: BTreeSet<_> = files.flat_map(|judged| &judged.file.origins).map(|(input, _)| *input).collect();
        indices.into_iter().map(|input| &self.inputs[input]).collect()
    }
}

fn timeouts_as_survivors(counts: Counts) -> Counts {
    Counts { timeout: 0, survived: counts.survived + counts.timeout, ..counts }
}

fn mostly_broken(files: &[&Judged], changed_only: bool) -> Vec<Reason> {
    let mut by_engine: BTreeMap<&str, Counts> = BTreeMap::new();
    for judged in files.iter().filter(|judged| judged.is_changed || !changed_only) {
        *by_engine.entry(&judged.file.engine).or_default() += judged.counts;
    }
    by_engine.retain(|_, it| it.error > it.valid() || (it.valid() == 0 && it.unviable >= SUSPICIOUSLY_MANY));
    let over = |engine: &str| Subject { paths: Vec::new(), engine: Some(engine.into()), changed_only };
    by_engine.into_iter().map(|(engine, counts)| Reason::MostlyBroken { over: over(engine), counts }).collect()
}
