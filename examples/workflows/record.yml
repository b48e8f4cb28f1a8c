name: Mutation records

on:
  push:
    branches: [main]
  schedule:
    - cron: "43 2 * * 0"
  # Start this by hand once, for the first record.
  workflow_dispatch:

permissions:
  contents: write

# A push waits for a whole run, so that its record starts from that run's. If GitHub drops a waiting run, the next
# one covers its commits too.
concurrency: mutjury-record

env:
  # Replace this with the URL of your copy of the mutjury wheel.
  MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl

jobs:
  record:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: pipx install "$MUTJURY_WHEEL"
      - name: Install the engines
        run: |
          npm ci --prefix web
          cargo install --locked cargo-mutants
          pip install mutmut pytest
      # The lane is that of the check which is to use the records.
      - name: Record what changed
        if: github.event_name == 'push'
        run: mutjury check --lane pull-request --since-record --record --advisory --out json=result.json
      - name: Record the whole project
        if: github.event_name != 'push'
        run: mutjury run --lane pull-request --scope all --record --advisory --out json=result.json
      - run: mutjury history push
