"""A distributor, which is the kind of plugin that cosmic-ray asks to run the tests.

cosmic-ray's own distributors take every failure of the tests for a kill, and its sessions lack the
mutated text until a mutant has run. So this one ignores the session, and reads mutjury's request.
"""

from __future__ import annotations

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from . import baseline
from .mutants import Module, Mutant
from .report import Report
from .workspace import Workspace

REQUEST = Path("mutjury.cosmic-ray/request.json")


class Distributor:
    def __call__(self, *_session: object, **_callbacks: object) -> None:
        """Ends the process, because cosmic-ray would go on to look for a result in its session."""
        try:
            handle(json.loads(REQUEST.read_text(encoding="utf-8")))
        except baseline.RedTests as output:
            last_line = str(output).strip().rpartition("\n")[2].strip("= ")
            sys.exit(f"{output}\nNo mutant was tried, because the unmutated tests do not pass: {last_line}")
        except baseline.UnusableTests as error:
            sys.exit(str(error))
        sys.exit(0)


def handle(request: dict[str, Any]) -> None:
    mutants = find_mutants(request)
    report = Report(Path(request["report"]), request["modules"])
    to_try = []
    for mutant in mutants:
        if mutant.is_excluded(request["excluded_operators"]):
            report.add_excluded(mutant)
        elif request["only_lists"]:
            report.add_listed(mutant)
        else:
            report.add_pending(mutant)
            to_try.append(mutant)
    if not request["only_lists"]:
        try_mutants(to_try, request, report)


def find_mutants(request: dict[str, Any]) -> list[Mutant]:
    mutants = []
    for path in request["modules"]:
        found = Module(path).mutants(request["operators"])
        if request["chosen"] is not None:
            chosen = set(request["chosen"][path])
            found = [mutant for mutant in found if mutant.name in chosen]
        mutants.extend(found)
    return mutants


def try_mutants(mutants: list[Mutant], request: dict[str, Any], report: Report) -> None:
    jobs = max(1, min(request["jobs"], len(mutants)))
    with ExitStack() as stack:
        workspaces = [stack.enter_context(Workspace(request["root"], request["test_command"])) for _ in range(jobs)]
        seconds = baseline.check_before(workspaces, request["modules"])
        # A timeout counts as a kill, so it must be well above the time that the tests need.
        timeout = max(request["timeout"], 3 * seconds + 5)
        print(f"The tests pass in {seconds:.1f} s. The timeout for a mutant is {timeout:.1f} s.", flush=True)

        idle: SimpleQueue[Workspace] = SimpleQueue()
        for workspace in workspaces:
            idle.put(workspace)

        def try_mutant(mutant: Mutant) -> None:
            workspace = idle.get()
            try:
                if mutant.is_viable():
                    with workspace.replace(mutant.module.path, mutant.encoded()):
                        report.add_tried(mutant, workspace.test(timeout))
                else:
                    report.add_unviable(mutant)
            finally:
                idle.put(workspace)

        with ThreadPoolExecutor(jobs) as pool:
            for done, _ in enumerate(pool.map(try_mutant, mutants), start=1):
                print(f"Tried {done} of {len(mutants)} mutants", flush=True)
        baseline.check_after(workspaces, timeout)
