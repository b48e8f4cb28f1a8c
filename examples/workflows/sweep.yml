name: Mutation sweep

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

concurrency: mutjury-sweep

env:
  # Replace this with the URL of your copy of the mutjury wheel.
  MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0/3, 1/3, 2/3]
    steps:
      - uses: actions/checkout@v6
      - run: pipx install "$MUTJURY_WHEEL"
      - name: Install the engines
        run: |
          npm ci --prefix web
          cargo install --locked cargo-mutants
          pip install mutmut pytest
      - run: mutjury run --lane sweep --scope all --shard ${{ matrix.shard }} --collect "$RUNNER_TEMP/collected"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: collected-${{ strategy.job-index }}
          path: ${{ runner.temp }}/collected
          overwrite: true

  verdict:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - run: pipx install "$MUTJURY_WHEEL"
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
