name: Mutation tests

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  workflow_dispatch: # Run this once on main, to make the first record.

concurrency:
  group: mutjury-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  mutjury:
    runs-on: ubuntu-latest
    permissions: { contents: write, pull-requests: write }
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - run: npm ci
      - uses: OWNER.invalid/mutjury@v0.1.0 # Replace this placeholder with the Action's address.
