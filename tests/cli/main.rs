//! Drives the real binary, with its real plugins, on real git repositories.

mod support;

mod bad_input;
mod bases;
mod diffs;
mod engines;
mod equivalents;
mod gates;
mod inputs;
mod merging;
mod output;
mod roots;
mod selection;
mod shards;
mod shop;
mod staleness;
mod unmeasured;
