//! `mutjury publish`: posts a saved result to a forge.

use super::{Exit, saved_result, values};
use crate::diagnostics::{AddressError, Error, PostError, Warning};
use crate::forge::{Address, ForgeClient, ForgeKind, Overrides, PostTarget, Transport};
use crate::git::Repository;
use crate::publish::post;
use crate::publish::review::{self, ReviewRequest};
use crate::render::markdown;
use crate::schema::ResultDocument;
use crate::{ci, project, terminal};
use clap::{Args, Subcommand, ValueEnum};
use std::fmt::Display;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

pub const COMMENT_EXAMPLES: &str = "Examples:
  mutjury publish comment result.json              # in a pull request's build
  mutjury publish comment result.json --dry-run    # only show it";

const REVIEW_EXAMPLES: &str = "Examples:
  mutjury publish review result.json              # in a pull request's build
  mutjury publish review result.json --dry-run    # only show the comments";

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
    Comment(PullRequestArgs),
    /// Comment on each changed line that has survivors, and remove the comments of killed ones
    #[command(
        after_help = after_help(REVIEW_EXAMPLES),
        mut_arg("limit", |arg| arg.help("How many comments may be open in all [default: 20]")),
        mut_arg("dry_run", |arg| arg.help("Print the comments and send nothing")),
    )]
    Review(PullRequestArgs),
    /// Open or update the lane's issue if the result is bad, and close the issue if it is good
    #[command(after_help = after_help(ISSUE_EXAMPLES))]
    Issue(PostArgs),
}

#[derive(Args)]
pub struct PullRequestArgs {
    /// The pull request's number [default: from the CI system]
    #[arg(long, value_name = "N")]
    pr: Option<NonZeroU64>,

    #[command(flatten)]
    post: PostArgs,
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
    let args = match command {
        PublishCommand::Comment(args) | PublishCommand::Review(args) => &args.post,
        PublishCommand::Issue(args) => args,
    };
    let result = match saved_result::read(&args.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let built_head = || result.scope.head.as_deref().and_then(ci::pull_request_head_in);
    match command {
        PublishCommand::Comment(args) => comment(args, &result, built_head().as_deref()),
        PublishCommand::Review(args) => review(args, &result, built_head().as_deref()),
        PublishCommand::Issue(args) => issue(args, &result),
    }
}

fn comment(
    args: &PullRequestArgs,
    result: &ResultDocument,
    built_head: Option<&str>,
) -> Result<Exit, Error> {
    let body = markdown::comment_on_commit(result, args.post.limit, built_head);
    if args.post.dry_run {
        return print(&body);
    }
    // The job summary comes first, because it needs no token and a fork's build has no other way to
    // show the result.
    ci::add_to_job_summary(&body);
    let Some(pull_request) = pull_request_number(args)? else {
        return Ok(warn_of_no_comment(None));
    };
    send(&args.post, PostTarget::Comment { pull_request }, |client, repository| {
        post::update(client, repository, result, &body)
    })
}

fn review(
    args: &PullRequestArgs,
    result: &ResultDocument,
    built_head: Option<&str>,
) -> Result<Exit, Error> {
    let limit = args.post.limit.unwrap_or(review::DEFAULT_LIMIT);
    if args.post.dry_run {
        return print(&review::dry_run(result, limit));
    }
    let Some(pull_request) = pull_request_number(args)? else {
        return Ok(warn_of_no_comment(None));
    };
    let request = ReviewRequest { result, pull_request, built_head, limit };
    send(&args.post, PostTarget::Comment { pull_request }, |client, repository| {
        review::update(client, repository, &request)
    })
}

fn issue(args: &PostArgs, result: &ResultDocument) -> Result<Exit, Error> {
    let body = markdown::issue(result, args.limit);
    if args.dry_run {
        return print(&body);
    }
    ci::add_to_job_summary(&body);
    let target = PostTarget::Issue { title: markdown::issue_title(&result.lane) };
    send(args, target, |client, repository| post::update(client, repository, result, &body))
}

fn print(text: &str) -> Result<Exit, Error> {
    terminal::print(text)?;
    Ok(Exit::Success)
}

/// Returns `None` in a merge queue.
fn pull_request_number(args: &PullRequestArgs) -> Result<Option<u64>, Error> {
    match args.pr.map(u64::from).or_else(ci::pull_request_number) {
        None if !ci::is_merge_queue() => Err(Error::Address(AddressError::MissingOption("--pr"))),
        number => Ok(number),
    }
}

/// Connects to the forge, calls `update`, and shows how that ended.
fn send<T: Display>(
    args: &PostArgs,
    target: PostTarget,
    update: impl FnOnce(&ForgeClient, Option<&Repository>) -> Result<T, PostError>,
) -> Result<Exit, Error> {
    let is_comment = matches!(target, PostTarget::Comment { .. });
    let repository = project::find_repository().ok().flatten();
    let address = find_address(args, repository.as_ref())?;
    let has_job_token = address.token.as_deref().is_some_and(ci::is_gitlab_job_token);
    let outcome =
        ForgeClient::new(address, target, args.author.clone(), Transport::new(args.timeout))
            .and_then(|client| update(&client, repository.as_ref()))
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
