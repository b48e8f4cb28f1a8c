name: Mutation sweep

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

concurrency: mutjury-sweep

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2]
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
        with: { install-only: true }
      - name: Install the engines
        run: |
          npm ci --prefix web
          cargo install --locked cargo-mutants
          pip install mutmut pytest
      - run: mutjury run --lane sweep --scope all --shard ${{ matrix.shard }}/3 --collect "$RUNNER_TEMP/collected"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: collected-${{ matrix.shard }}
          path: ${{ runner.temp }}/collected
          # A report can be in a hidden folder, or be about a hidden file.
          include-hidden-files: true
          overwrite: true

  verdict:
    needs: shard
    # The verdict is also given if an earlier job failed, but a cancelled run publishes nothing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
        with: { install-only: true }
      - uses: actions/download-artifact@v8
        with:
          pattern: collected-*
          path: ${{ runner.temp }}/collected
          merge-multiple: true
      - run: mutjury report "$RUNNER_TEMP/collected" --lane sweep --scope all --max-survivors 0 --out json=result.json
      - name: Record the packages that are green
        if: ${{ !cancelled() }}
        run: |
          mutjury ledger result.json --file docs/mutation-ledger.md
          git add docs/mutation-ledger.md
          if git diff --cached --quiet; then exit; fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --message "Update the mutation ledger"
          # The branch may be protected, or may have moved since the sweep began.
          git push || echo "::warning::The ledger could not be pushed. It is in this job's summary."
