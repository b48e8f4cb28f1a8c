#!/usr/bin/env python3
"""Times how long mutjury's HTML page and Stryker's viewer take to be ready. Needs Node, npm and Chromium."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import inputs

PACKAGES = ["mutation-testing-elements@3.9.0", "playwright-core@1.66.1"]
ROUNDS = 7


def write_pages(mutjury: Path, folder: Path, viewer: Path) -> float:
    """Writes both pages for the report in `folder`, and returns the seconds that mutjury took for its own."""
    judge: list[str | Path] = [mutjury, "report", "--advisory", "mutation.json"]
    start = time.perf_counter()
    subprocess.run([*judge, "--out", "html=mutjury.html"], cwd=folder, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    # The export has the same mutants as the page, and at most ten covering tests for each.
    export = subprocess.run([*judge, "--format", "stryker"], cwd=folder, check=True, capture_output=True).stdout
    report = inputs.compact_json(json.loads(export)).replace("</", "<\\/")
    inputs.write(
        folder / "stryker.html",
        f'<!DOCTYPE html><meta charset="utf-8"><script>{inputs.read(viewer)}</script>'
        "<body><mutation-test-report-app></mutation-test-report-app>"
        f'<script>document.querySelector("mutation-test-report-app").report = {report};</script>',
    )
    return seconds


def compare(name: str, tools: Path, folder: Path, places: dict[str, tuple[str, str]]) -> None:
    """`places` has each page's address after the `#`, and a selector for what must be shown there."""
    times: dict[str, list[float]] = {page: [] for page in places}
    for _ in range(ROUNDS):
        for page, (fragment, selector) in places.items():
            command = ["node", "page.mjs", f"{(folder / page).as_uri()}#{fragment}", selector]
            times[page].append(float(subprocess.run(command, cwd=tools, check=True, stdout=subprocess.PIPE).stdout))
    ours, theirs = (statistics.median(times[page]) / 1000 for page in places)
    own_size, other_size = ((folder / page).stat().st_size / 1e6 for page in places)
    print(f"| {name} | {ours:.2f} s, {own_size:.2f} MB | {theirs:.2f} s, {other_size:.2f} MB | {ours / theirs:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutjury", metavar="BIN", type=Path, default="target/release/mutjury")
    mutjury = parser.parse_args().mutjury.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        tools, many_files, one_file = (Path(scratch, name) for name in ["tools", "many-files", "one-file"])
        for folder in [tools, many_files, one_file]:
            folder.mkdir()
        subprocess.run(["npm", "install", "--silent", "--prefix", ".", *PACKAGES], cwd=tools, check=True)
        shutil.copy(Path(__file__).with_suffix(".mjs"), tools)
        viewer = tools / "node_modules/mutation-testing-elements/dist/mutation-test-elements.js"
        inputs.stryker(many_files, 1000, 20)
        inputs.one_stryker_file(one_file, 112)
        for folder in [many_files, one_file]:
            print(f"Writing the page for {folder.name} took {write_pages(mutjury, folder, viewer):.1f} s.")

        print("| mutants | mutjury | Stryker's viewer | ratio of the times |\n|---|---|---|--:|")
        lists = {"mutjury.html": ("view=files", "#files tbody a"), "stryker.html": ("mutant", "tbody a")}
        compare("108,000 in 4,000 files, list of files", tools, many_files, lists)
        sources = {
            "mutjury.html": ("file=src/cart.ts", "#file [data-status=survived]"),
            "stryker.html": ("mutant/cart.ts", ".mutant-dot"),
        }
        compare("5,040 in one file, its source", tools, one_file, sources)


if __name__ == "__main__":
    main()
