//! What ends each command's help. A test runs every example.

macro_rules! exit_codes {
    () => {
        "\n\nExit codes: 0 pass or not-applicable, 1 fail, 2 misuse, 3 indeterminate."
    };
}

macro_rules! posting {
    () => {
        "

The token comes from MUTJURY_TOKEN, else from the forge's own GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN.
Exit codes: 0 done, whatever the verdict; 2 misuse; 3 it could not post."
    };
}

pub const MUTJURY: &str = concat!(
    "Examples:
  mutjury run --base main       # mutate what this branch changed, and judge it
  mutjury report --base main    # judge the reports that the engines have written
  mutjury help report           # each command has more",
    exit_codes!()
);

pub const REPORT: &str = concat!(
    "Examples:
  mutjury report                                       # every report in the engines' usual places
  mutjury report --base main --scope lines             # only the lines that this branch changed
  mutjury report pricing/mutants.out --threshold 90
  mutjury report --out json=result.json                # keep the result, to publish it
  mutjury report --compare main.json --max-new 0       # allow the survivors that main has",
    exit_codes!()
);

pub const RUN: &str = concat!(
    "Examples:
  mutjury run --base main                        # what this branch changed
  mutjury run --target cart.ts --format agent    # one file, as after editing its test
  mutjury run --collect ../pieces --shard 0/4    # one job of a CI matrix",
    exit_codes!()
);

pub const SELECT: &str = "Examples:
  mutjury select --base main
  mutjury select --base main --engine stryker --format nul    # for xargs -0";

pub const EXPLAIN: &str = "Examples:
  mutjury explain 0e1dabf9314d                # from the reports in the engines' usual places
  mutjury explain 0e1dabf9314d result.json    # from a saved result";

pub const COMMENT: &str = concat!(
    "Examples:
  mutjury publish comment result.json              # in a pull request's build
  mutjury publish comment result.json --dry-run    # only show it",
    posting!()
);

pub const ISSUE: &str = concat!("Example:\n  mutjury publish issue result.json", posting!());

pub const BASELINE: &str = "Examples:
  mutjury baseline set --lane nightly --push          # start from this commit
  mutjury baseline set --result result.json --push    # move on, if the night was good
  mutjury baseline show --lane nightly";

pub const LEDGER: &str = "Example:
  mutjury ledger result.json --file docs/green.md";

pub const PLUGIN: &str = "Examples:
  mutjury plugin list
  mutjury plugin check stryker --sample web/reports/mutation/mutation.json";

pub const SCHEMA: &str = "Example:
  mutjury schema config > mutjury.schema.json";

pub const COMPLETIONS: &str = "Examples:
  source <(mutjury completions bash)    # in ~/.bashrc
  mkdir -p ~/.config/fish/completions
  mutjury completions fish > ~/.config/fish/completions/mutjury.fish";
