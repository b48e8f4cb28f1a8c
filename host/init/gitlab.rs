//! Plans the additions to `.gitlab-ci.yml`, which include mutjury's template and set up its jobs.

use super::workflow::scalar;
use super::{ActionAddress, InitPlan};
use crate::diagnostics::{InitError, InitNote};
use crate::files::WorkingTree;
use crate::plugin::Addition;
use askama::Template;
use indexmap::IndexSet;
use serde::Deserialize;
use serde_yaml_ng::{Deserializer, Value};

pub const FILE: &str = ".gitlab-ci.yml";
/// The image for a project whose engines have none. It has what the template needs.
const DEFAULT_IMAGE: &str = "buildpack-deps:stable";
/// The stage of the template's jobs.
const STAGE: &str = "test";

#[derive(Template)]
#[template(path = "workflows/gitlab.yml", escape = "none")]
enum GitlabPart<'a> {
    IncludeEntry { indent: &'a str, url: &'a str, is_placeholder: bool },
    Job { stage: Option<&'a str>, image: &'a str, commands: IndexSet<&'a String> },
}

pub fn add(
    plan: &mut InitPlan,
    tree: &WorkingTree,
    address: &ActionAddress,
) -> Result<(), InitError> {
    let for_other_forge = || InitError::AddressForOtherForge { address: address.to_string() };
    let url = address.template_url().ok_or_else(for_other_forge)?;
    let text = tree.read(FILE).unwrap_or_default();
    let settings = parse(&text)?;
    let mut add = |text: String, after_line| {
        plan.files.add(&Addition { path: FILE.into(), text, after_line })
    };

    let is_placeholder = address.is_placeholder();
    let entry = |indent| GitlabPart::IncludeEntry { indent, url: &url, is_placeholder };
    if settings.get("include").is_none() {
        add(format!("include:\n{}", entry("  ")), None)?;
    } else if let Some((line, indent)) = include_list(&text) {
        add(entry(indent).to_string(), Some(line))?;
    } else {
        plan.notes.push(InitNote::IncludeByHand { path: FILE.into(), url: url.clone() });
    }

    let images = IndexSet::<&String>::from_iter(plan.ci_setups.iter().map(|setup| &setup.image));
    let commands =
        plan.ci_setups.iter().flat_map(|it| it.image_commands.iter().chain(&it.commands));
    let image = images.first().map_or(DEFAULT_IMAGE, |image| image);
    let job =
        GitlabPart::Job { stage: other_stage(&settings), image, commands: commands.collect() };
    add(job.to_string(), None)?;

    if images.len() > 1 {
        let images = images.into_iter().cloned().collect();
        plan.notes.push(InitNote::SeveralImages { path: FILE.into(), images });
    }
    plan.notes.push(InitNote::GitlabToken);
    Ok(())
}

/// The last document of the file has the jobs. One before it may declare inputs.
fn parse(text: &str) -> Result<Value, InitError> {
    let mut settings = Value::Null;
    for document in Deserializer::from_str(text) {
        settings = Value::deserialize(document)
            .map_err(|error| InitError::Invalid { path: FILE.into(), cause: error.to_string() })?;
    }
    Ok(settings)
}

/// The line of the key `include` and the indent of its entries, if they are a list of lines.
fn include_list(text: &str) -> Option<(u32, &str)> {
    let without_comment = |line| str::split(line, '#').next().unwrap_or_default().trim_end();
    let mut lines = (1..).zip(text.lines().map(without_comment));
    let (number, _) = lines.find(|(_, line)| *line == "include:")?;
    let (_, first_entry) = lines.find(|(_, line)| !line.is_empty())?;
    let indent = &first_entry[..first_entry.len() - first_entry.trim_start().len()];
    first_entry.trim_start().starts_with('-').then_some((number, indent))
}

/// The project's first stage, if it lists its stages without that of the template's jobs.
fn other_stage(settings: &Value) -> Option<&str> {
    let stages = Vec::from_iter(settings["stages"].as_sequence()?.iter().filter_map(Value::as_str));
    if stages.contains(&STAGE) { None } else { stages.into_iter().find(|it| !it.starts_with('.')) }
}
