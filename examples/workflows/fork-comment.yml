name: Mutation comment for forks

on:
  workflow_run:
    workflows: [Mutation tests]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  # This job's token can write, so the job must never check out or run the fork's code.
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
        with: { install-only: true }
      # There is no result if the fork's run failed before mutjury started.
      - id: download
        continue-on-error: true
        uses: actions/download-artifact@v8
        with:
          name: mutjury-default-result
          path: ${{ runner.temp }}/fork
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # GitHub does not name a fork's pull request in the event, so this step looks it up by its branch.
      - if: steps.download.outcome == 'success'
        run: |
          numbers=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" \
            --raw-field "head=$OWNER:$BRANCH" --jq '.[].number')
          for number in $numbers; do
            mutjury publish comment "$RUNNER_TEMP/fork/result.json" --pr "$number"
          done
        env:
          GITHUB_TOKEN: ${{ github.token }}
          OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
          BRANCH: ${{ github.event.workflow_run.head_branch }}
