#!/usr/bin/env python3
"""Replays commits of a repository, and times `mutjury check` against the engine alone on the same change.

The commits are checked out in a scratch clone, so REPO is only read. Each result is appended to the results file.
A commit that is already in that file is skipped, so use a new file for each build of mutjury.
"""

import argparse
import hashlib
import json
import math
import statistics
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from engines_alone import ENGINES, Change, MeasurementError, execute

# The exit codes with which mutjury gives a verdict: pass, fail and indeterminate.
VERDICT_CODES = (0, 1, 3)
# `mutjury run` is stopped after this many times the time of `check`, which is enough to show a tenfold difference.
RUN_LIMIT = 11
# In a project with fewer mutants, `mutjury run` is not timed, because `check` has little to save there.
MIN_MUTANTS_FOR_RUN = 500
# Installed dependencies stay in the scratch clone from one commit to the next.
DEPENDENCIES = ["node_modules", ".venv", "venv"]


@dataclass
class Result:
    """One line of the results file. What has not been measured is None."""

    project: str
    commit: str
    # The name and the root folder of each engine that mutjury started.
    engines: list[tuple[str, str]]
    verdict: str
    in_scope: int
    tried: int
    check_seconds: float
    alone_tried: int | None = None
    alone_seconds: float | None = None
    project_mutants: int | None = None
    run_seconds: float | None = None
    run_timed_out: bool = False

    def ratio(self) -> float | None:
        return self.check_seconds / self.alone_seconds if self.alone_seconds else None


def git(folder: Path, *arguments: str | Path) -> str:
    identity = ["-c", "user.name=replay", "-c", "user.email=replay@example.invalid"]
    return execute(["git", *identity, *arguments], folder).stdout.strip()


class Clone:
    """A scratch clone, in which a commit and its parent both have the changes that the set-up script makes."""

    def __init__(self, repository: Path, folder: Path, setup: Path | None) -> None:
        self.repository, self.setup = repository, setup
        path_hash = hashlib.sha256(bytes(repository)).hexdigest()[:8]
        self.folder = folder / f"{repository.name}-{path_hash}"
        self.folder.mkdir(parents=True, exist_ok=True)
        git(self.folder, "init")
        (self.folder / ".git/info").mkdir(exist_ok=True)
        (self.folder / ".git/info/exclude").write_text("".join(f"{name}/\n" for name in DEPENDENCIES))

    def check_out(self, commit: str) -> str:
        """Checks out the commit without any build products or engine output, and returns the base to compare with.

        mutjury finds engines only in files that git does not ignore, but an untracked file would be part of the
        change. So the set-up is committed on both sides.
        """
        git(self.folder, "fetch", "--force", "--tags", self.repository, commit)
        base = git(self.folder, "commit-tree", "-m", "Parent", "-p", f"{commit}^", self.set_up(f"{commit}^"))
        head = git(self.folder, "commit-tree", "-m", "Commit", "-p", base, self.set_up(commit))
        git(self.folder, "reset", "--soft", head)
        if differences := self.changed_files(base, head) ^ self.changed_files(f"{commit}^", commit):
            raise MeasurementError(
                f"the set-up script alters the commit's change to {', '.join(sorted(differences))}; "
                "make it write the same files for a commit and for its parent"
            )
        return base

    def set_up(self, commit: str) -> str:
        """Runs the set-up script on a clean checkout, and returns the tree that results."""
        git(self.folder, "checkout", "--force", "--detach", commit)
        git(self.folder, "clean", "-ffdx", *(f"--exclude={name}" for name in DEPENDENCIES))
        if self.setup:
            execute([self.setup], self.folder)
        git(self.folder, "add", "--all")
        return git(self.folder, "write-tree")

    def changed_files(self, old: str, new: str) -> set[str]:
        return set(git(self.folder, "diff", "--name-only", old, new).splitlines())


@dataclass
class Replay:
    """Measures the commits of one repository."""

    mutjury: Path
    clone: Clone
    results_file: Path
    with_run: bool

    def measure(self, revision: str) -> Result:
        """Measures whatever the results file lacks for this commit."""
        commit = git(self.clone.repository, "rev-parse", "--verify", f"{revision}^{{commit}}")
        result = load(self.results_file).get((self.clone.repository.name, commit))
        if result is None or result.verdict == "indeterminate":
            result = self.time_check_and_engines(commit)
            self.save(result)
        if self.with_run and result.engines and result.project_mutants is None:
            self.clone.check_out(commit)
            result.project_mutants = sum(
                ENGINES[name](self.clone.folder, root).total() for name, root in result.engines
            )
            if result.project_mutants >= MIN_MUTANTS_FOR_RUN:
                self.time_default_run(result)
            self.save(result)
        return result

    def time_check_and_engines(self, commit: str) -> Result:
        work_tree, base = self.clone.folder, self.clone.check_out(commit)
        with tempfile.TemporaryDirectory() as temporary:
            collected = Path(temporary) / "collected"
            check = execute([self.mutjury, "check", "--base", base, "--collect", collected], work_tree, VERDICT_CODES)
            report = execute([self.mutjury, "report", collected, "--format", "json"], work_tree, VERDICT_CODES)
            if not report.stdout.startswith("{"):
                raise report.error("did not print a result as JSON")
            judged = json.loads(report.stdout)
            jobs = started_engines(collected, base)
            engines = [(ENGINES[name](work_tree, root), change) for name, root, change in jobs]
            result = Result(
                project=self.clone.repository.name,
                commit=commit,
                engines=[(name, root) for name, root, _ in jobs],
                verdict=judged["verdict"],
                in_scope=sum(judged["counts"].values()),
                tried=sum(engine.tried(change.collected) for engine, change in engines),
                check_seconds=check.seconds + report.seconds,
            )
            if result.verdict == "indeterminate":
                self.save(result)
                reasons = "; ".join(reason["message"] for reason in judged["reasons"])
                raise check.error(f"led to an indeterminate verdict ({reasons})")
            if result.tried:
                # mutjury worked in a copy, so the engines start from the same state as it did.
                result.alone_seconds = sum(engine.run(change) for engine, change in engines)
                result.alone_tried = sum(engine.tried(engine.root) for engine, _ in engines)
        return result

    def time_default_run(self, result: Result) -> None:
        base, limit = self.clone.check_out(result.commit), math.ceil(RUN_LIMIT * result.check_seconds)
        command: list[str | Path] = [self.mutjury, "run", "--base", base, "--timeout", f"{limit}s"]
        run = execute(command, self.clone.folder, VERDICT_CODES)
        if run.code == 3 and run.seconds < limit:
            raise run.error("gave an indeterminate verdict before its timeout")
        result.run_timed_out = run.code == 3
        result.run_seconds = limit if result.run_timed_out else run.seconds

    def save(self, result: Result) -> None:
        with self.results_file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(result)) + "\n")


def started_engines(collected: Path, base: str) -> list[tuple[str, str, Change]]:
    """Reads from a collected run the name, root and work of each engine that mutjury started."""
    started = []
    for manifest in sorted(collected.glob("*/mutjury-run.json")):
        for job in json.loads(manifest.read_bytes())["jobs"]:
            if job["outcome"] == "idle":
                continue
            if job["engine"] not in ENGINES:
                raise MeasurementError(f"{job['engine']} cannot be timed alone; use one of {', '.join(ENGINES)}")
            files = [Path(file).relative_to(job["root"]).as_posix() for file in job["targets"]]
            started.append((job["engine"], job["root"], Change(base, files, manifest.parent / job["folder"])))
    return started


def load(results_file: Path) -> dict[tuple[str, str], Result]:
    """Returns the last result for each project and commit."""
    lines = results_file.read_text(encoding="utf-8").splitlines() if results_file.exists() else []
    results = [Result(**json.loads(line)) for line in lines if line]
    return {(result.project, result.commit): result for result in results}


def row(result: Result) -> str:
    def number(value: float | None, places: int = 0) -> str:
        return "" if value is None else f"{value:,.{places}f}"

    cells = [
        f"{result.project} {result.commit[:7]}",
        ", ".join(sorted({name for name, _ in result.engines})),
        number(result.project_mutants),
        number(result.in_scope),
        number(result.tried),
        "indeterminate" if result.verdict == "indeterminate" else number(result.check_seconds, 1),
        number(result.alone_tried),
        number(result.alone_seconds, 1),
        number(result.ratio(), 2),
        f"more than {number(result.run_seconds)}" if result.run_timed_out else number(result.run_seconds, 1),
    ]
    return f"| {' | '.join(cells)} |"


def print_table(results: list[Result]) -> None:
    print(
        "| project and commit | engine | mutants in project | in scope | tried | check s "
        "| engine alone tried | engine alone s | ratio | default run s |"
    )
    print("|---|---|" + "--:|" * 8)
    for result in results:
        print(row(result))
    if ratios := [ratio for result in results if (ratio := result.ratio()) is not None]:
        median = statistics.median(ratios)
        print(f"\nMedian of check ÷ engine alone: {median:.2f} ({len(ratios)} of {len(results)} commits).")


def absolute_path(text: str) -> Path:
    return Path(text).resolve()


def add_clone_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options that say how a `Clone` is set up, and where."""
    parser.add_argument(
        "--setup",
        metavar="SCRIPT",
        type=absolute_path,
        help="an executable that runs in the scratch clone after each checkout, to install the dependencies and "
        f"configure the engine; of its earlier work, only these folders are kept: {', '.join(DEPENDENCIES)}",
    )
    parser.add_argument(
        "--folder",
        type=absolute_path,
        default=str(Path(tempfile.gettempdir()) / "mutjury-replay"),
        help="where to keep the scratch clones; default: %(default)s",
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", metavar="REPO", nargs="?", type=absolute_path)
    parser.add_argument("commits", metavar="COMMIT", nargs="*", help="each is compared with its first parent")
    parser.add_argument("--mutjury", metavar="BIN", type=absolute_path, help="the program to time")
    add_clone_options(parser)
    parser.add_argument(
        "--results", metavar="FILE", type=absolute_path, default="replay.jsonl", help="default: %(default)s"
    )
    parser.add_argument(
        "--with-run",
        action="store_true",
        help=f"also count the project's mutants, and time `mutjury run` if there are {MIN_MUTANTS_FOR_RUN} or more",
    )
    parser.add_argument(
        "--table", metavar="FILE", type=absolute_path, help="print a results file as a table; measure nothing"
    )
    options = parser.parse_args()
    if not options.table and not (options.mutjury and options.commits):
        parser.error("nothing to measure; pass --mutjury, a repository and at least one commit, or pass --table")
    for given in [options.table, options.mutjury, options.setup, options.repository, options.results.parent]:
        if given and not given.exists():
            parser.error(f"{given} does not exist; check the path")
    return options


def main() -> None:
    options = parse_options()
    if options.table:
        print_table(list(load(options.table).values()))
        return

    clone = Clone(options.repository, options.folder, options.setup)
    replay = Replay(options.mutjury, clone, options.results, options.with_run)
    failed = []
    for revision in options.commits:
        try:
            print(row(replay.measure(revision)), flush=True)
        except MeasurementError as error:
            print(f"{options.repository.name} {revision}: {error}", file=sys.stderr)
            failed.append(revision)
    if failed:
        sys.exit(f"Not measured completely: {', '.join(failed)}. Correct the errors above, and run this command again.")


if __name__ == "__main__":
    main()
