# Makes and tries every package on each platform, and keeps them as artifacts. It publishes nothing.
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
        # Each builds for itself, since build.rs compiles the plugins for one processor. The oldest Ubuntu gives the
        # wheel that most systems can install. packaging/make.py lists the same platforms.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      # Windows needs it for the paths of the recorded runs.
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
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: python packaging/make.py --for-registry
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error
