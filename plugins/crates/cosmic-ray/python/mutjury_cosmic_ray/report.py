"""Writes the report. After its first line, it has the format of `cosmic-ray dump`.

Each result is written at once, so that an interrupted run keeps it. It replaces the earlier line in
which the same mutant is pending.
"""

from __future__ import annotations

import json
from pathlib import Path

from .mutants import Mutant
from .workspace import TestRun


class Report:
    def __init__(self, path: Path, modules: list[str]) -> None:
        self.path = path
        path.write_text(json.dumps({"cosmic_ray_modules": modules}) + "\n")

    def add_pending(self, mutant: Mutant) -> None:
        self.add(mutant, None)

    def add_excluded(self, mutant: Mutant) -> None:
        self.add(mutant, {"worker_outcome": "excluded"})

    def add_listed(self, mutant: Mutant) -> None:
        self.add(mutant, {"worker_outcome": "listed", "diff": mutant.diff()})

    def add_unviable(self, mutant: Mutant) -> None:
        self.add(mutant, {"worker_outcome": "unviable", "diff": mutant.diff()})

    def add_tried(self, mutant: Mutant, run: TestRun) -> None:
        result = {
            "worker_outcome": "normal",
            "test_outcome": "survived" if run.has_passed else "killed",
            "output": "timeout" if run.has_timed_out else "",
            "diff": mutant.diff(),
            "killer": run.killer,
        }
        self.add(mutant, result)

    def add(self, mutant: Mutant, result: object) -> None:
        mutation = {
            "module_path": mutant.module.path,
            "operator_name": mutant.operator_name,
            "start_pos": mutant.start,
            "end_pos": mutant.end,
            "definition_name": mutant.definition_name,
        }
        line = json.dumps([{"job_id": mutant.name, "mutations": [mutation]}, result]) + "\n"
        # A single appending write cannot be mixed with that of another thread.
        with self.path.open("ab", buffering=0) as file:
            file.write(line.encode())
