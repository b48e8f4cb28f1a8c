//! `mutjury publish`: posts a saved result to a forge.

use super::{Exit, saved_result, values};
use crate::diagnostics::{AddressError, Error, PostError, Warning};
use crate::forge::{Address, ForgeClient, ForgeKind, Overrides, PostTarget, Transport};
use crate::git::Repository;
use crate::publish::post;
use crate::render::markdown;
use crate::{ci, project, terminal};
use clap::{Args, Subcommand, ValueEnum};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

pub const COMMENT_EXAMPLES: &str = "Examples:
  mutjury publish comment result.json              # in a pull request's build
  mutjury publish comment result.json --dry-run    # only show it";

const ISSUE_EXAMPLES: &str = "Example:
  mutjury publish issue result.json";

pub fn after_help(examples: &str) -> String {
    format!(
        "{examples}

The token is read from MUTJURY_TOKEN, or else from GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN.

Exit codes: 0 done, with any verdict; 2 usage error; 3 the result was not read or posted."
    )
}

#[derive(Subcommand)]
pub enum PublishCommand {
    /// Post the result as a comment on the pull request, or update the lane's earlier comment
    #[command(after_help = after_help(COMMENT_EXAMPLES))]
    Comment {
        /// The pull request's number [default: from the CI system]
        #[arg(long, value_name = "N")]
        pr: Option<NonZeroU64>,

        #[command(flatten)]
        args: PostArgs,
    },
    /// Open or update the lane's issue if the result is bad, and close the issue if it is good
    #[command(after_help = after_help(ISSUE_EXAMPLES))]
    Issue(PostArgs),
}

#[derive(Args)]
pub struct PostArgs {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    result: PathBuf,

    /// The kind of server to post to [default: from the CI system]
    #[arg(long)]
    forge: Option<ForgeChoice>,

    /// The address of the forge's API, such as https://git.example.com/api/v1 [default: from the CI
    /// system]
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,

    /// The repository, as OWNER/NAME or, on GitLab, as the project's path or number [default: from
    /// the CI system]
    #[arg(long, value_name = "REPO")]
    repo: Option<String>,

    /// The account that the token writes as [default: mutjury asks the forge]
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,

    /// The time limit of each request
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::duration)]
    timeout: Duration,

    /// How many survivors to list [default: 30]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Print the body and send nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ForgeChoice {
    /// GitHub or GitHub Enterprise
    Github,
    Gitlab,
    Gitea,
}

pub fn execute(command: &PublishCommand) -> Result<Exit, Error> {
    let (PublishCommand::Comment { args, .. } | PublishCommand::Issue(args)) = command;
    let result = match saved_result::read(&args.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let body = match command {
        PublishCommand::Comment { .. } => {
            let head = result.scope.head.as_deref().and_then(ci::pull_request_head_in);
            markdown::comment_on_commit(&result, args.limit, head.as_deref())
        }
        PublishCommand::Issue(_) => markdown::issue(&result, args.limit),
    };
    if args.dry_run {
        terminal::print(&body)?;
        return Ok(Exit::Success);
    }
    // The job summary comes first, because it needs no token and a fork's build has no other way to
    // show the result.
    ci::add_to_job_summary(&body);

    let target = match command {
        PublishCommand::Comment { pr, .. } => {
            match pr.map(u64::from).or_else(ci::pull_request_number) {
                Some(pull_request) => PostTarget::Comment { pull_request },
                None if ci::is_merge_queue() => return Ok(warn_of_no_comment(None)),
                None => return Err(Error::Address(AddressError::MissingOption("--pr"))),
            }
        }
        PublishCommand::Issue(_) => {
            PostTarget::Issue { title: markdown::issue_title(&result.lane) }
        }
    };
    let is_comment = matches!(target, PostTarget::Comment { .. });
    let repository = project::find_repository().ok().flatten();
    let address = find_address(args, repository.as_ref())?;
    let has_job_token = address.token.as_deref().is_some_and(ci::is_gitlab_job_token);
    let outcome =
        ForgeClient::new(address, target, args.author.clone(), Transport::new(args.timeout))
            .and_then(|client| post::update(&client, repository.as_ref(), &result, &body))
            .map_err(|error| if has_job_token { as_job_token_error(error) } else { error });
    match outcome {
        Err(error) if is_comment && is_expected_of_a_fork(&error) => {
            Ok(warn_of_no_comment(Some(error.to_string())))
        }
        outcome => saved_result::show_outcome(outcome),
    }
}

fn find_address(args: &PostArgs, repository: Option<&Repository>) -> Result<Address, Error> {
    let kind = args.forge.map(|choice| match choice {
        ForgeChoice::Github => ForgeKind::Github,
        ForgeChoice::Gitlab => ForgeKind::Gitlab,
        ForgeChoice::Gitea => ForgeKind::Gitea,
    });
    let overrides =
        Overrides { kind, api_url: args.api_url.clone(), repository: args.repo.clone() };
    Address::find(overrides, repository).map_err(Error::Address)
}

/// GitLab refuses a job's token as if it were wrong or had expired.
fn as_job_token_error(error: PostError) -> PostError {
    match error {
        PostError::Refused { status: 401 | 403, .. } | PostError::ReadOnly { .. } => {
            PostError::JobToken
        }
        other => other,
    }
}

/// The build of a fork's pull request gets a read-only token or none, and must not fail for that.
fn is_expected_of_a_fork(error: &PostError) -> bool {
    match error {
        PostError::ReadOnly { .. } => true,
        PostError::NoToken { .. } | PostError::JobToken => ci::is_fork_pull_request(),
        _ => false,
    }
}

/// `cause` is `None` in a merge queue, which has no pull request to comment on.
fn warn_of_no_comment(cause: Option<String>) -> Exit {
    terminal::eprint_warning(&Warning::NoComment { cause });
    Exit::Success
}
