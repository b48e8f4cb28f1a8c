name: Mutation tests

on: [pull_request, merge_group]

permissions:
  contents: read

concurrency:
  group: mutjury-${{ github.ref }}
  cancel-in-progress: true

env:
  # Replace this with the URL of your copy of the mutjury wheel.
  MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl

jobs:
  engine:
    name: ${{ matrix.engine }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - engine: stryker
            install: npm ci --prefix web
          - engine: cargo-mutants
            install: cargo install --locked cargo-mutants
          - engine: mutmut
            install: pip install mutmut pytest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - run: pipx install "$MUTJURY_WHEEL"
      - name: Install the engine, unless it has nothing to do
        run: |
          mutjury select --engine ${{ matrix.engine }} --format nul > "$RUNNER_TEMP/files"
          if [ -s "$RUNNER_TEMP/files" ]; then ${{ matrix.install }}; fi
      - run: mutjury check --lane pull-request --engine ${{ matrix.engine }} --collect "$RUNNER_TEMP/collected"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: collected-${{ matrix.engine }}
          path: ${{ runner.temp }}/collected
          overwrite: true

  # Make this job the required check.
  verdict:
    needs: engine
    # Without this, a failed engine job would skip the verdict, and GitHub counts a skipped check as passed.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - run: pipx install "$MUTJURY_WHEEL"
      - uses: actions/download-artifact@v8
        with:
          pattern: collected-*
          path: ${{ runner.temp }}/collected
          merge-multiple: true
      - name: Judge and annotate
        run: mutjury report "$RUNNER_TEMP/collected" --lane pull-request --format github --out json=result.json
      - name: Comment, and write the step summary
        if: ${{ !cancelled() }}
        # Failing to post the comment must not turn the check red.
        continue-on-error: true
        run: mutjury publish comment result.json
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Save the result, so that fork-comment.yml can post it
        if: ${{ !cancelled() }}
        continue-on-error: true
        uses: actions/upload-artifact@v7
        with:
          name: mutjury-result
          path: result.json
          overwrite: true
