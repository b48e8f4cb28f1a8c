//! A made-up engine that needs several steps to list and to try its mutants. The first line of the
//! first target can ask for a step that a third-party plugin may not have.

use crate::Unruly;
use mutjury_sdk::narrow::{Choice, LISTING, Narrower, Procedure, Step};
use mutjury_sdk::run::{Job, Plan, Runner};
use mutjury_sdk::{File, Mutant, Position, Result, Run, Status, emit, input, strings};

pub const RESULTS: &str = "mutjury.results.unruly";
const LISTED: &str = "mutjury.listing";

impl Runner for Unruly {
    fn prepare(_job: &Job) -> Result<Plan> {
        Ok(Plan::new(&[], strings(&["everything"]), RESULTS))
    }
}

impl Narrower for Unruly {
    fn plan_listing(job: &Job) -> Result<Procedure> {
        let mut procedure = ending_with_dump(strings(&["init"]), LISTED);
        let step = &mut procedure.steps[0];
        match job.read(&job.targets[0]).unwrap_or_default().lines().next() {
            Some("command") => step.command = strings(&["other"]),
            Some("variable") => step.variables.push(("PATH".into(), "other".into())),
            Some("success") => step.success_messages = strings(&[""]),
            Some("output") => step.output = Some("package.json".into()),
            Some("file") => procedure.files.push(("mutjury.a/../../b".into(), String::new())),
            _ => {}
        }
        Ok(procedure)
    }

    fn plan_trial(_job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let mut args = strings(&["exec"]);
        args.extend(choices.iter().flat_map(|choice| choice.chosen.clone()));
        Ok(ending_with_dump(args, RESULTS))
    }
}

fn ending_with_dump(first_args: Vec<String>, report: &str) -> Procedure {
    let mut procedure = Procedure::new(first_args, report);
    let first = procedure.steps[0].clone();
    procedure.steps.push(Step { args: strings(&["dump"]), output: Some(report.into()), ..first });
    procedure
}

/// Each line of a dump is a mutant, as `PATH:LINE`. Outside a listing, all of them were killed.
pub fn read(form: &str) -> Result<Run> {
    let status = if form == LISTING { Status::Pending } else { Status::Killed };
    for name in input::text(&input::only_file()?)?.lines() {
        let (path, line) = name.split_once(':').ok_or("a line has no colon")?;
        let start = Some(Position::new(line.parse().unwrap_or(0), 1));
        let mut mutant = Mutant { start, ..Mutant::new(status) };
        mutant.set_name(name);
        emit([File { mutants: vec![mutant], ..File::new(path) }]);
    }
    Ok(Run::default())
}
