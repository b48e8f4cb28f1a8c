#!/usr/bin/env python3
"""Measures what one record adds to a repository, and how long a clone takes to find its base's record.

The project is generated, and its outcomes come from common reports. Each commit edits one line of one file, and is
recorded with `mutjury report --since-record --record`. The remote is a bare repository on the same disk.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from engines_alone import MeasurementError, execute
from replay import git

Json = dict[str, Any]

MUTANTS_PER_FILE = 50
FILES_PER_PACKAGE = 50
# The number of records whose size is measured, and the number of runs of which each time is the median.
ROUNDS = 9


class Repository:
    """A generated project with a remote."""

    def __init__(self, mutjury: Path, folder: Path, files: int) -> None:
        self.mutjury, self.folder = mutjury, folder
        self.work_tree, self.remote, self.report = folder / "project", folder / "remote.git", folder / "report.json"
        self.paths = [f"packages/p{number // FILES_PER_PACKAGE}/src/file{number}.ts" for number in range(files)]
        self.random = random.Random(21)
        git(folder, "init", "--bare", "--initial-branch=main", self.remote)
        git(folder, "clone", self.remote, self.work_tree)
        for repository in (self.work_tree, self.remote):
            git(repository, "config", "gc.auto", "0")
        for path in self.paths:
            file = self.work_tree / path
            file.parent.mkdir(parents=True, exist_ok=True)
            (file.parent.parent / "package.json").write_text("{}")
            file.with_suffix(".test.ts").write_text("")
            file.write_text("".join(self.line(number) for number in range(MUTANTS_PER_FILE)))

    def line(self, number: int) -> str:
        return f"export const isBelow{number} = (amount) => amount < {self.random.randrange(10**6)};\n"

    def results(self, work_tree: Path, path: str) -> Json:
        source = (work_tree / path).read_text()
        mutants = []
        for number, line in enumerate(source.splitlines(), 1):
            mutant: Json = {"line": number, "column": line.index("<") + 1, "replacement": "<=", "status": "survived"}
            if self.random.random() < 0.8:
                test = f"amounts are compared with limit {self.random.randrange(10**6)}"
                mutant |= {"status": "killed", "killed_by": test, "killer_file": path.replace(".ts", ".test.ts")}
            mutants.append(mutant)
        return {"path": path, "package": path.split("/")[1], "source": source, "mutants": mutants}

    def write_report(self, work_tree: Path, paths: list[str]) -> None:
        files = [self.results(work_tree, path) for path in paths]
        self.report.write_text(json.dumps({"mutjury_common": 1, "files": files}))

    def edit(self, work_tree: Path) -> None:
        """Edits one line of one file, and writes the report on that file."""
        path, number = self.random.choice(self.paths), self.random.randrange(MUTANTS_PER_FILE)
        lines = (work_tree / path).read_text().splitlines(keepends=True)
        lines[number] = self.line(number)
        (work_tree / path).write_text("".join(lines))
        self.write_report(work_tree, [path])

    def judge(self, work_tree: Path, *arguments: str) -> Json:
        command: list[str | Path] = [self.mutjury, "report", self.report, "--format=json", *arguments]
        result: Json = json.loads(execute(command, work_tree, (0, 1)).stdout)
        if result["warnings"]:
            raise MeasurementError(result["warnings"][0]["message"])
        return result

    def commit(self) -> None:
        git(self.work_tree, "add", "--all")
        git(self.work_tree, "commit", "--message=Edit")

    def push(self) -> None:
        git(self.work_tree, "push", "origin", "HEAD:main")
        execute([self.mutjury, "history", "push"], self.work_tree)

    def sizes(self) -> list[int]:
        """The bytes of the objects in the clone and on the remote."""
        folders = [self.work_tree / ".git/objects", self.remote / "objects"]
        return [sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) for folder in folders]

    def measure_next_record(self) -> list[int]:
        self.edit(self.work_tree)
        self.commit()
        self.push()
        before = self.sizes()
        self.judge(self.work_tree, "--since-record", "--record")
        self.push()
        return [now - then for now, then in zip(self.sizes(), before, strict=True)]

    def time_lookup(self, clone: Path) -> float:
        """The seconds that the comparison with the base's record adds to `mutjury report`."""
        self.edit(clone)
        seconds = []
        for options in (["--compare-base"], []):
            start = time.perf_counter()
            result = self.judge(clone, "--base=HEAD", *options)
            seconds.append(time.perf_counter() - start)
            if ("record" in result) != bool(options):
                raise MeasurementError("the base's record was not found")
        git(clone, "checkout", ".")
        return seconds[0] - seconds[1]

    def shallow_clone(self) -> Path:
        clone = Path(tempfile.mkdtemp(dir=self.folder))
        git(self.folder, "clone", "--depth=1", self.remote.as_uri(), clone)
        return clone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mutjury", metavar="BIN", type=Path, required=True, help="the program to measure")
    parser.add_argument("--mutants", type=int, default=50_000, help="default: 50000")
    parser.add_argument("--records", type=int, default=1000, help="default: 1000")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        repository = Repository(options.mutjury.resolve(), Path(folder), options.mutants // MUTANTS_PER_FILE)
        work_tree = repository.work_tree
        repository.commit()
        repository.write_report(work_tree, repository.paths)
        before = repository.sizes()[0]
        repository.judge(work_tree, "--record")
        print(f"the first record: {(repository.sizes()[0] - before) / 1000:.0f} KB", flush=True)
        for _ in range(options.records - ROUNDS - 1):
            repository.edit(work_tree)
            repository.commit()
            repository.judge(work_tree, "--since-record", "--record")

        in_clone, on_remote = zip(*(repository.measure_next_record() for _ in range(ROUNDS)), strict=True)
        print(
            f"a later record, at most: {max(in_clone) / 1000:.1f} KB, and {max(on_remote) / 1000:.1f} KB on the remote"
        )
        # A forge packs its repositories.
        git(repository.remote, "gc")
        print(f"the packed remote, with {options.records} records and commits: {repository.sizes()[1] / 1000:.0f} KB")
        fresh = [repository.time_lookup(repository.shallow_clone()) for _ in range(ROUNDS)]
        print(
            f"finding, fetching and reading the base's record in a new shallow clone: {statistics.median(fresh):.2f} s"
        )
        again = [repository.time_lookup(work_tree) for _ in range(ROUNDS)]
        print(f"the same in a full clone that has the record: {statistics.median(again):.2f} s")


if __name__ == "__main__":
    main()
