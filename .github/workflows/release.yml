# Builds and tests every package on each platform, and keeps the packages as artifacts. Nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        # Each platform builds its own packages, because build.rs compiles the plugins for one processor. Building on
        # the oldest Ubuntu gives a wheel that most systems can install. packaging/make.py lists the same platforms.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      # On Windows, the paths of the recorded engine runs in tests/cases are too long without this setting.
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v6
        with:
          # Cargo cannot install from a shallow clone.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup default 1.95.0
      - name: Check that the tag matches the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: python packaging/make.py --for-registry
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error
