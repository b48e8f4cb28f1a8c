name: Nightly mutation tests

# Do not add workflow_dispatch: a manual run on another branch would move the baseline to that branch.
on:
  schedule:
    - cron: "43 2 * * *"

permissions:
  contents: read

concurrency: mutjury-nightly

jobs:
  engines:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
        with: { install-only: true }
      - name: Install the engines
        run: |
          npm ci --prefix web
          cargo install --locked cargo-mutants
          pip install mutmut pytest
      - run: mutjury run --lane nightly --since-baseline --collect "$RUNNER_TEMP/collected"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: collected-nightly
          path: ${{ runner.temp }}/collected
          # A report can be in a hidden folder, or be about a hidden file.
          include-hidden-files: true
          overwrite: true

  # This is a separate job, so that the project's tests never run with a token that can write.
  verdict:
    needs: engines
    # The verdict is also given if an earlier job failed, but a cancelled run publishes nothing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
        with: { install-only: true }
      - uses: actions/download-artifact@v8
        with:
          pattern: collected-*
          path: ${{ runner.temp }}/collected
          merge-multiple: true
      - run: mutjury report "$RUNNER_TEMP/collected" --lane nightly --since-baseline --out json=result.json
      - name: Open, update or close the issue
        if: ${{ !cancelled() }}
        run: mutjury publish issue result.json
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Move the baseline after a good night
        run: mutjury baseline set --result result.json --push
