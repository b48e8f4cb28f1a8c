name: Nightly mutation tests

# Do not add workflow_dispatch: a manual run on another branch would move the baseline to that branch.
on:
  schedule:
    - cron: "43 2 * * *"

permissions:
  contents: read

concurrency: mutjury-nightly

env:
  # Replace this with the URL of your copy of the mutjury wheel.
  MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl

jobs:
  engines:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: pipx install "$MUTJURY_WHEEL"
      - name: Install the engines
        run: |
          npm ci --prefix web
          cargo install --locked cargo-mutants
          pip install mutmut pytest
      - run: mutjury run --lane nightly --since-baseline --collect "$RUNNER_TEMP/collected"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: collected-nightly
          path: ${{ runner.temp }}/collected
          overwrite: true

  # This is a separate job, so that the project's tests never run with a token that can write.
  verdict:
    needs: engines
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
    steps:
      - uses: actions/checkout@v6
      - run: pipx install "$MUTJURY_WHEEL"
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
