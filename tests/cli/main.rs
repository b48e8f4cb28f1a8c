//! Drives the real binary, with its real plugins, on real git repositories.

mod support;

mod absent;
mod agent;
mod annotations;
mod attribution;
mod bad_input;
mod baseline;
mod bases;
mod comment;
mod common;
mod compare;
mod diffs;
mod engines;
mod equivalents;
mod explain;
mod exports;
mod gates;
mod gitea;
mod heckler;
mod hints;
mod hostile_text;
mod inputs;
mod ledger;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod merging;
mod output;
mod packages;
mod plugins;
#[cfg(target_os = "linux")]
mod progress;
mod properties;
mod publish;
mod publish_faults;
mod roots;
mod run;
mod sandbox;
mod saved_files;
mod scope;
mod selection;
mod shards;
mod shop;
mod staleness;
mod unmeasured;
mod workflows;
