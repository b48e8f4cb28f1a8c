//! Which mutants count, whether the evidence is enough, and which verdict follows.

mod change_scope;
mod compare;
mod equivalents;
mod gate_changes;
mod gates;
mod missing_reports;
mod noise;
mod packages;
mod scope;
mod shop;
mod staleness;
mod unlocated_mutants;
mod unmeasured;
mod weak_evidence;
