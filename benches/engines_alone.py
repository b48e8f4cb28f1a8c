"""Starts the engines without mutjury, as a user would by hand, and counts their mutants."""

import json
import os
import re
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import PLAIN_GIT


class MeasurementError(Exception):
    """A commit cannot be measured. The other commits still can."""


@dataclass
class Finished:
    """What a command printed, and its wall time."""

    command: str
    code: int
    stdout: str
    stderr: str
    seconds: float

    def error(self, what: str) -> MeasurementError:
        # One line of mutmut's can name every test.
        last_lines = "\n".join(line[:300] for line in (self.stdout + self.stderr).splitlines()[-30:])
        return MeasurementError(f"`{self.command[:200]}` {what}. Its output ends with:\n{last_lines}")


def execute(
    command: Sequence[str | Path], folder: Path, codes: Collection[int] = (0,), env: dict[str, str] = PLAIN_GIT
) -> Finished:
    """Runs a command, which must exit with one of `codes`."""
    start = time.perf_counter()
    try:
        child = subprocess.run(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise MeasurementError(f"{command[0]} did not start ({error}); check that it is installed") from error
    seconds = time.perf_counter() - start
    finished = Finished(" ".join(map(str, command)), child.returncode, child.stdout, child.stderr, seconds)
    if finished.code not in codes:
        raise finished.error(f"exited with {finished.code}")
    return finished


@dataclass
class Change:
    """What mutjury gave one engine to do."""

    base: str
    # The changed production files, relative to the engine's root.
    files: list[str]
    # The folder in which mutjury collected the engine's output.
    collected: Path


@dataclass
class Mutant:
    """One mutant, as the engine's options name it."""

    # The path from the engine's root.
    file: str
    # The name in the engine's listing.
    name: str
    # The line and the column of the start, and those just past the end. All count from 1.
    span: tuple[int, int, int, int]


class Engine(ABC):
    """One engine, in the folder `root` of a work tree."""

    def __init__(self, work_tree: Path, root: str) -> None:
        self.root = work_tree / root
        # A workspace keeps its programs in a folder above the package.
        folders = [folder for folder in [self.root, *self.root.parents] if folder.is_relative_to(work_tree)]
        programs = [str(folder / name) for folder in folders for name in ["node_modules/.bin", ".venv/bin", "venv/bin"]]
        self.env = {**PLAIN_GIT, "PATH": os.pathsep.join([*programs, os.environ["PATH"]]), "NO_COLOR": "1"}
        # A build folder outside the work tree would give the engine a warm start that mutjury does not get.
        self.env |= {"CARGO_TARGET_DIR": "target", "CARGO_BUILD_BUILD_DIR": "target"}

    @abstractmethod
    def tried(self, folder: Path) -> int:
        """Counts the mutants that have a result in the engine's output below `folder`."""

    @abstractmethod
    def run(self, change: Change) -> float:
        """Tests the mutants of the changed lines, and returns the seconds that the engine took."""

    @abstractmethod
    def run_one(self, mutant: Mutant) -> float:
        """Tests one mutant with whatever the engine has kept from earlier runs, and returns the seconds."""

    @abstractmethod
    def total(self) -> int:
        """Counts all the project's mutants without testing them."""

    def start(self, command: Sequence[str | Path], codes: Collection[int] = (0,)) -> Finished:
        return execute(command, self.root, codes, self.env)

    def diff(self, base: str, *options: str) -> str:
        return self.start(["git", "-c", "core.quotePath=false", "diff", "--relative", *options, base]).stdout


class Stryker(Engine):
    REPORT = "reports/mutation/mutation.json"

    def tried(self, folder: Path) -> int:
        if not (folder / self.REPORT).exists():
            return 0
        files = json.loads((folder / self.REPORT).read_bytes())["files"]
        return sum(mutant["status"] != "Ignored" for file in files.values() for mutant in file["mutants"])

    def run(self, change: Change) -> float:
        ranges = self.changed_ranges(change)
        if not ranges:
            raise MeasurementError("the commit adds no line that Stryker could mutate; choose another commit")
        return self.mutate(ranges)

    def run_one(self, mutant: Mutant) -> float:
        # In a range, columns count from 0.
        line, column, end_line, end_column = mutant.span
        return self.mutate([f"{mutant.file}:{line}:{column - 1}-{end_line}:{end_column - 1}"])

    def mutate(self, ranges: list[str]) -> float:
        (self.root / self.REPORT).unlink(missing_ok=True)
        # Stryker exits 1 both for an error and for a score below its threshold. Only the second leaves a report.
        finished = self.start(["stryker", "run", "--reporters", "json", "--mutate", ",".join(ranges)], (0, 1))
        if not (self.root / self.REPORT).exists():
            raise finished.error(f"did not write {self.REPORT}")
        return finished.seconds

    def changed_ranges(self, change: Change) -> list[str]:
        ranges, file = [], ""
        # With another indicator than `+`, an added line cannot look like the header of a file.
        for line in self.diff(change.base, "--unified=0", "--output-indicator-new=>").split("\n"):
            if line.startswith("+++ "):
                file = line.removeprefix("+++ b/").removesuffix("\t")
            elif file in change.files and (hunk := re.match(r"@@ \S+ \+(\d+)(?:,(\d+))? @@", line)):
                first, count = int(hunk[1]), int(hunk[2] or 1)
                if count:
                    ranges.append(f"{file}:{first}-{first + count - 1}")
        return ranges

    def total(self) -> int:
        finished = self.start(["stryker", "run", "--dryRunOnly", "--logLevel", "info"])
        if not (found := re.search(r"Instrumented \d+ source file\(s\) with (\d+) mutant", finished.stdout)):
            raise finished.error("did not print a number of mutants")
        return int(found[1])


class CargoMutants(Engine):
    def tried(self, folder: Path) -> int:
        # mutjury has a narrowed run write to a folder of its own.
        report = next(folder.glob("**/mutants.out/outcomes.json"), None)
        if report is None:
            return 0
        return sum(outcome["scenario"] != "Baseline" for outcome in json.loads(report.read_bytes())["outcomes"])

    def run(self, change: Change) -> float:
        with tempfile.TemporaryDirectory() as folder:
            diff = Path(folder) / "change.diff"
            self.diff(change.base, f"--output={diff}")
            return self.mutate(f"--in-diff={diff}")

    def run_one(self, mutant: Mutant) -> float:
        pattern = re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", mutant.name)
        return self.mutate(f"--re=^{pattern}$")

    def mutate(self, selection: str) -> float:
        # The exit code is 2 if a mutant survived, and 3 if one timed out.
        return self.start(["cargo", "mutants", "--workspace", "--in-place", "--output=.", selection], (0, 2, 3)).seconds

    def total(self) -> int:
        return len(json.loads(self.start(["cargo", "mutants", "--workspace", "--list", "--json"]).stdout))


class Mutmut(Engine):
    def exit_codes(self, folder: Path) -> dict[str, int | None]:
        files = sorted(folder.glob("mutants/**/*.py.meta"))
        return {
            name: code for file in files for name, code in json.loads(file.read_bytes())["exit_code_by_key"].items()
        }

    def tried_names(self, folder: Path) -> list[str]:
        return [name for name, code in self.exit_codes(folder).items() if code is not None]

    def tried(self, folder: Path) -> int:
        return len(self.tried_names(folder))

    def run(self, change: Change) -> float:
        # mutmut has no option for lines. It gets the names that mutjury found, and is not charged for finding them.
        names = self.tried_names(change.collected)
        if not names:
            raise MeasurementError("mutjury tried none of mutmut's mutants; choose another commit")
        return self.start(["mutmut", "run", *names]).seconds

    def run_one(self, mutant: Mutant) -> float:
        return self.start(["mutmut", "run", mutant.name]).seconds

    def total(self) -> int:
        # mutmut has no command that lists mutants. Given an unknown name, it writes them all and then fails.
        finished = self.start(["mutmut", "run", "no_such_mutant"], (0, 1))
        if not (codes := self.exit_codes(self.root)):
            raise finished.error("made no mutants")
        return len(codes)


class Gremlins(Engine):
    REPORT = "gremlins.json"

    def __init__(self, work_tree: Path, root: str) -> None:
        super().__init__(work_tree, root)
        # Gremlins derives its time limit from a test run, which Go must not answer from its cache.
        self.env["GOFLAGS"] = f"{self.start(['go', 'env', 'GOFLAGS']).stdout.strip()} -count=1"
        # Gremlins misses the second change in a hunk, and expects paths from the module's folder.
        self.env |= {"GIT_DIFF_OPTS": "-u0", "GIT_CONFIG_PARAMETERS": "'diff.relative=true'"}

    def statuses(self, folder: Path) -> list[str]:
        if not (folder / self.REPORT).exists():
            return []
        files = json.loads((folder / self.REPORT).read_bytes())["files"]
        return [mutation["status"] for file in files for mutation in file["mutations"]]

    def tried(self, folder: Path) -> int:
        # mutjury's report has the listing on its first line. Two mutants that make the same change share a line.
        if report := next(folder.glob("**/mutjury.gremlins.jsonl"), None):
            return len(report.read_bytes().splitlines()) - 1
        return sum(status != "SKIPPED" for status in self.statuses(folder))

    def run(self, change: Change) -> float:
        return self.mutate(f"--diff={change.base}")

    def run_one(self, mutant: Mutant) -> float:
        # Without a diff, the least that Gremlins tries is a file.
        files = [file.relative_to(self.root).as_posix() for file in self.root.rglob("*.go")]
        return self.mutate(*(f"--exclude-files=^{re.escape(file)}$" for file in files if file != mutant.file))

    def mutate(self, *selection: str) -> float:
        (self.root / self.REPORT).unlink(missing_ok=True)
        # The time limit includes the build, so mutants time out with the default coefficient.
        command = ["gremlins", "unleash", "--timeout-coefficient=10", f"--output={self.REPORT}", *selection]
        # The exit code is 10 or 11 if Gremlins misses one of its own thresholds.
        return self.start(command, (0, 10, 11)).seconds

    def total(self) -> int:
        self.mutate("--dry-run")
        return len(self.statuses(self.root))


class Pit(Engine):
    """PIT with Maven. The set-up script must add PIT to the POM, so that it can run without mutjury."""

    REPORTS = "**/target/pit-reports/mutations.xml"

    def tried(self, folder: Path) -> int:
        if results := next(folder.glob("**/mutjury.pit/results.tsv"), None):
            return results.read_bytes().count(b"\nmutant\t")
        return sum(report.read_bytes().count(b"<mutation ") for report in folder.glob(self.REPORTS))

    def run(self, change: Change) -> float:
        return self.mutate_classes_of(change.files)

    def run_one(self, mutant: Mutant) -> float:
        return self.mutate_classes_of([mutant.file])

    def mutate_classes_of(self, files: list[str]) -> float:
        # The least that PIT can be given is a class.
        modules, classes = set(), []
        for file in files:
            if not (parts := re.fullmatch(r"(.*)src/main/\w+/(.*)\.\w+", file)):
                raise MeasurementError(f"{file} is not in Maven's usual layout; choose another commit")
            modules.add(f"./{parts[1]}")
            classes += [parts[2].replace("/", ".") + nested for nested in ["", "$*"]]
        return self.mutate(f"-DtargetClasses={','.join(classes)}", f"--projects={','.join(modules)}", "--also-make")

    def mutate(self, *selection: str) -> float:
        for report in self.root.glob(self.REPORTS):
            report.unlink()
        options = ["--batch-mode", "-DoutputFormats=XML", "-DfailWhenNoMutations=false", "-Drat.skip", *selection]
        return self.start(["mvn", *options, "test-compile", "org.pitest:pitest-maven:mutationCoverage"]).seconds

    def total(self) -> int:
        self.mutate("-Dpit.dryRun")
        return self.tried(self.root)


ENGINES: dict[str, type[Engine]] = {
    "stryker": Stryker,
    "cargo-mutants": CargoMutants,
    "mutmut": Mutmut,
    "gremlins": Gremlins,
    "pit": Pit,
}
