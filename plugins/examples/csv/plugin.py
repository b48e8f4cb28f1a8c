"""An example plugin in Python. It reads a table like sample.csv, with a row for each mutant and a total."""

import csv
import io

from componentize_py_types import Err
from wit_world import exports
from wit_world.imports import host, types

HEADER = b"file,line,original,replacement,outcome"
STATUSES = {"killed": types.Status.KILLED, "survived": types.Status.SURVIVED}


def is_report(path: str) -> bool:
    with host.InputFile.open(path, as_text=True) as file:
        return file.read(len(HEADER)) == HEADER


def read_rows(path: str) -> list[list[str]]:
    """Return the rows of a table, without its header."""
    chunks = []
    with host.InputFile.open(path, as_text=True) as file:
        while chunk := file.read(1 << 20):
            chunks.append(chunk)
    text = b"".join(chunks).decode(errors="replace")
    rows = list(csv.reader(io.StringIO(text, newline="")))
    return rows[1:]


def make_mutant(line: str, original: str, replacement: str, outcome: str) -> types.Mutant:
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


def make_file(path: str, mutants: list[types.Mutant]) -> types.File:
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
    """The functions that mutjury calls. The interface `parser` in plugin.wit describes each."""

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
        tables = [path for path in host.input_files() if is_report(path)]
        return [types.Report(path=path, form="csv", richer_at=[], is_divisible=False, extra=[]) for path in tables]

    def parse(self, form: str) -> types.Run:
        files: dict[str, list[types.Mutant]] = {}
        total = None
        try:
            for row in read_rows(host.input_files()[0]):
                match row:
                    case [path, line, original, replacement, outcome]:
                        files.setdefault(path, []).append(make_mutant(line, original, replacement, outcome))
                    case ["total", count]:
                        total = int(count)
        except (csv.Error, ValueError) as error:
            raise Err(f"the table is damaged ({error}); run the engine again") from error
        host.emit([make_file(path, mutants) for path, mutants in files.items()])
        is_complete = total == sum(len(mutants) for mutants in files.values())
        return types.Run(
            unfinished=None if is_complete else "the total is missing, or is not the number of rows",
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
