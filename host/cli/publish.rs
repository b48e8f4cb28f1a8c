//! `mutjury publish`: posts a saved result to a forge.

use super::{Exit, exit, values};
use crate::diagnostics::{AddressError, Error, PostError, Reason, Warning};
use crate::forge::{Address, ForgeClient, ForgeKind, Overrides, PostTarget};
use crate::schema::{self, ResultDocument};
use crate::{ci, project, publish, render, terminal};
use clap::{Args, Subcommand, ValueEnum};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{num::NonZeroU64, time::Duration};

pub const COMMENT_EXAMPLES: &str = "Examples:
  mutjury publish comment result.json              # in a pull request's build
  mutjury publish comment result.json --dry-run    # only show it";

const ISSUE_EXAMPLES: &str = "Example:
  mutjury publish issue result.json";

pub fn after_help(examples: &str) -> String {
    format!(
        "{examples}

The token comes from MUTJURY_TOKEN, else from the forge's own GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN.

Exit codes: 0 done, whatever the verdict; 2 misuse; 3 it could not post."
    )
}

#[derive(Subcommand)]
pub enum PublishCommand {
    /// Create this lane's one comment on the pull request, or edit it
    #[command(after_help = after_help(COMMENT_EXAMPLES))]
    Comment {
        /// The pull request's number [default: from the CI system]
        #[arg(long, value_name = "N")]
        pr: Option<NonZeroU64>,

        #[command(flatten)]
        args: PostArgs,
    },
    /// Open this lane's one issue, update it, or close it
    #[command(after_help = after_help(ISSUE_EXAMPLES))]
    Issue(PostArgs),
}

#[derive(Args)]
pub struct PostArgs {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    result: PathBuf,

    /// Which kind of forge it is [default: from the CI system]
    #[arg(long)]
    forge: Option<ForgeChoice>,

    /// The address of its API, such as https://git.example.com/api/v1 [default: from the CI system]
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,

    /// OWNER/NAME; on GitLab, the project's path or number [default: from the CI system]
    #[arg(long, value_name = "REPO")]
    repo: Option<String>,

    /// The account that the token writes as [default: the forge is asked]
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,

    /// The time limit of each request
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::duration)]
    timeout: Duration,

    /// How many survivors are listed [default: 30]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Print the body and send nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ForgeChoice {
    /// Enterprise too
    Github,
    Gitlab,
    Gitea,
}

pub fn execute(command: &PublishCommand) -> Result<Exit, Error> {
    let (PublishCommand::Comment { args, .. } | PublishCommand::Issue(args)) = command;
    let result = match read_result(&args.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let body = match command {
        PublishCommand::Comment { .. } => render::markdown::comment(&result, args.limit),
        PublishCommand::Issue(_) => render::markdown::issue(&result, args.limit),
    };
    if args.dry_run {
        return terminal::print(&body).map(|()| Exit::Success);
    }
    // First, since it needs no token and a fork has no other way to show the result.
    add_to_job_summary(&body);
    let topic = match command {
        PublishCommand::Issue(_) => {
            PostTarget::Issue { title: render::markdown::issue_title(&result.lane) }
        }
        PublishCommand::Comment { pr, .. } => {
            match pr.map(u64::from).or_else(ci::pull_request_number) {
                Some(pull_request) => PostTarget::Comment { pull_request },
                None if ci::is_merge_queue() => return Ok(do_without(None)),
                None => return Err(Error::Address(AddressError::MissingOption("--pr"))),
            }
        }
    };
    let is_comment = matches!(topic, PostTarget::Comment { .. });
    let board = ForgeClient::open(address(args)?, topic, args.author.clone(), args.timeout);
    match board.and_then(|board| publish::publish(&board, &result, &body)) {
        Err(error @ PostError::ReadOnly { .. }) if is_comment => Ok(do_without(Some(error))),
        Err(error @ PostError::NoToken { .. }) if is_comment && ci::is_of_fork() => {
            Ok(do_without(Some(error)))
        }
        outcome => finish(outcome),
    }
}

fn address(args: &PostArgs) -> Result<Address, Error> {
    let forge = args.forge.map(|choice| match choice {
        ForgeChoice::Github => ForgeKind::Github,
        ForgeChoice::Gitlab => ForgeKind::Gitlab,
        ForgeChoice::Gitea => ForgeKind::Gitea,
    });
    let given = Overrides { forge, api: args.api_url.clone(), repository: args.repo.clone() };
    Address::find(given, || project::find_repository().ok()?.ok()).map_err(Error::Address)
}

fn do_without(error: Option<PostError>) -> Exit {
    terminal::eprint_warning(&Warning::NoComment { cause: error.map(|error| error.to_string()) });
    Exit::Success
}

/// Says what a command did, or why it could not.
pub fn finish(outcome: Result<impl Display, impl Display>) -> Result<Exit, Error> {
    match outcome {
        Ok(done) => terminal::print_message(&done).map(|()| Exit::Success),
        Err(error) => {
            terminal::eprint_error(&error);
            Ok(Exit::Indeterminate)
        }
    }
}

pub fn read_result(file: &Path) -> Result<ResultDocument<'static>, Exit> {
    schema::read_result(file).map_err(|error| {
        exit::show_problems(&[Reason::BadResult { input: file.display().to_string(), error }])
    })
}

/// Adds to the page that GitHub Actions shows for the job.
pub fn add_to_job_summary(markdown: &str) {
    use std::io::Write;
    let append = |file| {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(file)?
            .write_all(format!("\n{markdown}").as_bytes())
    };
    if let Some(Err(error)) = ci::variable("GITHUB_STEP_SUMMARY").map(append) {
        terminal::eprint_warning(&Warning::NoSummary { cause: error.to_string() });
    }
}
