#!/usr/bin/env python3
"""Times a warm `mutjury retry` of one survivor of a commit against the engine alone on the same mutant.

The commit is checked out in a scratch clone, as for replay.py. Before each measurement, a comment is appended to a file
of tests, as a stand-in for a new test. Both sides keep whatever they cache, and each has one run to warm up.
"""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engines_alone import ENGINES, CargoMutants, MeasurementError, Mutant, execute
from inputs import PLAIN_GIT
from replay import Clone, absolute_path, add_clone_options, git

Json = dict[str, Any]

# The engines' own output, which a user would have git ignore.
OUTPUT = ["target", "Cargo.lock", "mutants", "mutants.out*", "reports", ".stryker-tmp"]
HEADER = (
    "| project and commit | engine | `retry` s | engine alone s | ratio | incremental `cargo test` s | ratio |\n"
    "|---|---|--:|--:|--:|--:|--:|"
)


class Mutjury:
    """Runs mutjury in a work tree, with a cache of its own."""

    def __init__(self, program: Path, work_tree: Path, cache: Path) -> None:
        self.program, self.work_tree, self.cache = program, work_tree, cache

    def judge(self, *arguments: str) -> tuple[Json, float]:
        """Returns the result and the seconds."""
        env = {**PLAIN_GIT, "MUTJURY_CACHE_DIR": str(self.cache)}
        finished = execute([self.program, *arguments, "--format", "json"], self.work_tree, (0, 1), env)
        return json.loads(finished.stdout), finished.seconds

    def first_survivor(self, base: str) -> Json:
        """If the changed lines have no survivor, all lines of their files are checked."""
        result, _ = self.judge("check", "--base", base)
        if not result["survivors"]:
            result, _ = self.judge("check", *(f"--target={file['path']}" for file in result["files"]))
        survivors: list[Json] = result["survivors"]
        if survivors:
            return survivors[0]
        raise MeasurementError("the changed files have no survivor; choose another commit")

    def retry(self, survivor: Json) -> float:
        result, seconds = self.judge("retry", survivor["id"])
        if result["retry"]["tried"] != 1:
            raise MeasurementError(f"retry tried {result['retry']['tried']} mutants: {result['retry']['notes']}")
        return seconds

    def listed(self, survivor: Json) -> tuple[str, Mutant]:
        """Finds the survivor in the last run's listing, and returns it with the root of its engine."""
        manifest = json.loads(next(self.cache.glob("runs/*/reports/mutjury-run.json")).read_bytes())
        for job in manifest["jobs"]:
            for file in job.get("listing", {}).get("files", []):
                for mutant in file["mutants"]:
                    if mutant["id"] == survivor["id"]:
                        span = (mutant["line"], mutant["column"], mutant["end_line"], mutant["end_column"])
                        path = Path(file["path"]).relative_to(job["root"]).as_posix()
                        return job["root"], Mutant(path, mutant["name"], span)
        raise MeasurementError("the engine did not list its mutants; upgrade it")


def measure(program: Path, clone: Clone, revision: str, rounds: int) -> str:
    """Returns a row of the table."""
    commit = git(clone.repository, "rev-parse", "--verify", f"{revision}^{{commit}}")
    base = clone.check_out(commit)
    with (clone.folder / ".git/info/exclude").open("a") as exclude:
        exclude.write("".join(f"{name}\n" for name in OUTPUT))

    with tempfile.TemporaryDirectory() as cache:
        mutjury = Mutjury(program, clone.folder, Path(cache))
        survivor = mutjury.first_survivor(base)
        root, mutant = mutjury.listed(survivor)
        engine = ENGINES[survivor["engine"]](clone.folder, root)
        sides: list[Callable[[], float]] = [lambda: mutjury.retry(survivor), lambda: engine.run_one(mutant)]
        if isinstance(engine, CargoMutants):
            sides.append(lambda: engine.start(["cargo", "test"]).seconds)

        # cargo-mutants names no test files, and Rust has its tests in the source.
        tests = clone.folder / (survivor["test_files"] or [survivor["file"]])[0]
        times: list[list[float]] = [[] for _ in sides]
        for _ in range(1 + rounds):
            for side, seconds in zip(sides, times, strict=True):
                with tests.open("a") as file:
                    file.write("# edited\n" if tests.suffix == ".py" else "// edited\n")
                seconds.append(side())

    retry, *others = [statistics.median(seconds[1:]) for seconds in times]
    cells = [f"{clone.repository.name} {commit[:7]}", survivor["engine"], f"{retry:.2f}"]
    for other in others:
        cells += [f"{other:.2f}", f"{retry / other:.2f}"]
    return f"| {' | '.join(cells + [''] * (7 - len(cells)))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", metavar="REPO", type=absolute_path)
    parser.add_argument("commits", metavar="COMMIT", nargs="+", help="each is compared with its first parent")
    parser.add_argument("--mutjury", metavar="BIN", type=absolute_path, required=True, help="the program to time")
    add_clone_options(parser)
    parser.add_argument("--rounds", type=int, default=5, help="each time is the median of so many; default: 5")
    options = parser.parse_args()

    clone = Clone(options.repository, options.folder, options.setup)
    print(HEADER)
    for revision in options.commits:
        try:
            print(measure(options.mutjury, clone, revision, options.rounds), flush=True)
        except MeasurementError as error:
            sys.exit(f"{options.repository.name} {revision}: {error}")


if __name__ == "__main__":
    main()
