name: Mutation comment for forks

on:
  workflow_run:
    workflows: [Mutation tests]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

env:
  # Replace this with the URL of your copy of the mutjury wheel.
  MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl

jobs:
  # This job's token can write, so the job must never check out or run the fork's code.
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    steps:
      - run: pipx install "$MUTJURY_WHEEL"
      - uses: actions/download-artifact@v8
        with:
          name: mutjury-result
          path: ${{ runner.temp }}/fork
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - run: |
          number=$(gh pr view --repo "$GITHUB_REPOSITORY" "$OWNER:$BRANCH" --json number --jq .number)
          mutjury publish comment "$RUNNER_TEMP/fork/result.json" --pr "$number"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
          BRANCH: ${{ github.event.workflow_run.head_branch }}
