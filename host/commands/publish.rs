use super::{Exit, output};
use crate::cli::{Posting, Publish};
use crate::finding::{AddressFault, Misuse, PostFault, Warning};
use crate::publish::{self, Address, Board, Given, Topic};
use crate::{ci, project, render};

pub fn run(command: &Publish) -> Result<Exit, Misuse> {
    let (Publish::Comment { posting: options, .. } | Publish::Issue(options)) = command;
    let result = match super::read_result(&options.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let body = render::markdown(&result, options.limit, matches!(command, Publish::Issue(_)));
    if options.dry_run {
        return output::print(&body).map(|()| Exit::Success);
    }
    // First, since it needs no token and a fork has no other way to show the result.
    output::summarise(&body);

    let topic = match command {
        Publish::Issue(_) => Topic::Issue { title: render::issue_title(&result.lane) },
        Publish::Comment { pr, .. } => match pr.map(u64::from).or_else(ci::pull_request_number) {
            Some(pull_request) => Topic::Comment { pull_request },
            None if ci::is_merge_queue() => return Ok(do_without(None)),
            None => return Err(Misuse::Address(AddressFault::Lacks("--pr"))),
        },
    };
    let is_comment = matches!(topic, Topic::Comment { .. });
    let board = Board::open(address(options)?, topic, options.author.clone(), options.timeout);
    match board.and_then(|board| publish::publish(&board, &result, &body)) {
        Err(fault @ PostFault::ReadOnly { .. }) if is_comment => Ok(do_without(Some(fault))),
        Err(fault @ PostFault::NoToken { .. }) if is_comment && ci::is_of_fork() => Ok(do_without(Some(fault))),
        outcome => super::finish(outcome),
    }
}

fn address(options: &Posting) -> Result<Address, Misuse> {
    let given = Given { forge: options.forge, api: options.api_url.clone(), repository: options.repo.clone() };
    Address::find(given, || project::look_around().ok()?.0.ok()).map_err(Misuse::Address)
}

fn do_without(fault: Option<PostFault>) -> Exit {
    output::warn(&Warning::NoComment { cause: fault.map(|fault| fault.to_string()) });
    Exit::Success
}
