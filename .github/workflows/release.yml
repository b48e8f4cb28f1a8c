# Builds and tests every package on each platform. For a tag, it attaches them to a release on GitHub, with the files
# that the Action and the GitLab template need. Nothing goes to a package registry.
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
      - name: Give the program the address of this release's Action, which `mutjury init` writes into workflows
        if: github.ref_type == 'tag'
        run: echo "MUTJURY_ACTION=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY@$GITHUB_REF_NAME" >>"$GITHUB_ENV"
      - run: python packaging/make.py
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error

  # This is a separate job, so that no dependency's build script runs with a token that can write.
  release:
    needs: packages
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          path: packages
      # Every platform makes the crate and the npm launcher, and one copy of each is kept.
      - run: mkdir files && for folder in packages/*; do cp "$folder"/* files; done
      - run: packaging/release files "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" files/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
