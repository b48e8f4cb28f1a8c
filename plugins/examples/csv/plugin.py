"""An example plugin in Python. It reads a table with one row for each mutant and a total, as in sample.csv."""

import csv
import io

from componentize_py_types import Err
from wit_world import exports
from wit_world.imports import host, types

HEADER = "file,line,original,replacement,outcome"
STATUSES = {"killed": types.Status.KILLED, "survived": types.Status.SURVIVED}


def read(path: str, limit: int | None = None) -> str:
    with host.InputFile.open(path, as_text=True) as file:
        data = file.read(limit) if limit else b"".join(iter(lambda: file.read(1 << 20), b""))
    return data.decode(errors="replace")


def mutant(line: str, original: str, replacement: str, outcome: str) -> types.Mutant:
    return types.Mutant(
        id=None,
        status=STATUSES.get(outcome, types.Status.PENDING),
        start=types.Position(line=int(line), column=None),
        end=None,
        mutator=None,
        original=original,
        replacement=replacement,
        description=None,
        symbol=None,
        killed_by=None,
        covered_by=[],
        covered_by_count=0,
        extra=[],
    )


def source_file(path: str, mutants: list[types.Mutant]) -> types.File:
    return types.File(
        path=path,
        path_is_suffix=False,
        engine=None,
        package=None,
        seen=types.Seen_Unknown(),
        mutants=mutants,
        tally=[],
        extra=[],
    )


class Parser(exports.Parser):
    def describe(self) -> types.Description:
        ruby = types.Language(extensions=["rb"], manifests=["Gemfile"], tests=["*_spec.rb"], tooling=[], extra=[])
        return types.Description(
            name="csv",
            version="0.1.0",
            languages=[ruby],
            configs=[],
            keywords=[],
            places=["mutants.csv"],
            report_files=["*.csv"],
            scratch_folders=[],
            paths_are_suffixes=False,
            extra=[],
        )

    def find(self) -> list[types.Report]:
        tables = [path for path in host.input_files() if read(path, len(HEADER)) == HEADER]
        return [types.Report(path=path, form="csv", richer_at=[], is_divisible=False, extra=[]) for path in tables]

    def parse(self, form: str) -> types.Run:
        files: dict[str, list[types.Mutant]] = {}
        total = None
        try:
            for row in list(csv.reader(io.StringIO(read(host.input_files()[0]), newline="")))[1:]:
                match row:
                    case [path, line, original, replacement, outcome]:
                        files.setdefault(path, []).append(mutant(line, original, replacement, outcome))
                    case ["total", count]:
                        total = int(count)
        except (csv.Error, ValueError) as error:
            raise Err(f"the table is damaged ({error}); write it again") from error
        host.emit([source_file(path, mutants) for path, mutants in files.items()])
        is_whole = total == sum(len(mutants) for mutants in files.values())
        return types.Run(
            unfinished=None if is_whole else "its total is missing, or disagrees with its rows",
            baseline=types.Baseline.UNKNOWN,
            project_root=None,
            targets=None,
            carried_over=[],
            partly_mutated=[],
            exits=[(0, types.ExitMeaning.CLEAN)],
            own_gate=None,
            tests=None,
            warnings=[],
            extra=[],
        )

    def assess(self, paths: list[str]) -> list[types.Prospect]:
        return [types.Prospect.MUTABLE for _ in paths]

    def targeted(self, targets: list[str], paths: list[str]) -> list[bool]:
        return [path in targets for path in paths]

    def settings(self, path: str, text: str) -> str:
        return ""
