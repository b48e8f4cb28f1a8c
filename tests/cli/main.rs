//! Tests of the real binary, with its real plugins, on real git repositories.

mod source;
mod support;

mod docs;
mod engines;
mod init;
mod inputs;
mod output;
mod plugins;
mod properties;
mod publish;
mod records;
mod released;
mod run;
mod select;
mod verdict;
