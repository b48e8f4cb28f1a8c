"""A pytest plugin that writes down the test that kills each of mutmut's mutants.

mutmut runs pytest once for each mutant, in its output folder, and keeps only the exit code.
"""

from __future__ import annotations

import json
import os

import pytest


def pytest_configure(config: pytest.Config) -> None:
    # pytest-cov's limit would fail any mutant that changes which lines run, with no test failing.
    coverage = config.pluginmanager.get_plugin("_cov")
    if coverage is not None and "PYTEST_CURRENT_TEST" not in os.environ:
        coverage.options.cov_fail_under = 0

    mutant = os.environ.get("MUTANT_UNDER_TEST", "")
    folder = os.getcwd()
    # A test or pytest-xdist may start another pytest, whose failures do not decide the outcome.
    is_started_by_mutmut = (
        os.path.exists(os.path.join(folder, "mutmut-stats.json"))
        and "PYTEST_CURRENT_TEST" not in os.environ
        and not hasattr(config, "workerinput")
    )
    if "__mutmut_" in mutant and is_started_by_mutmut:
        has_paths_from_folder = str(getattr(config, "rootpath", "")) == folder
        config.pluginmanager.register(KillerRecorder(mutant, folder, has_paths_from_folder))


class KillerRecorder:
    def __init__(self, mutant: str, folder: str, has_paths_from_folder: bool) -> None:
        self.mutant = mutant
        self.folder = folder
        self.has_paths_from_folder = has_paths_from_folder
        self.failure: pytest.TestReport | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A fixture that several tests share is torn down with whichever of them runs last.
        if self.failure is None and report.failed and report.when != "teardown":
            self.failure = report

    def pytest_unconfigure(self) -> None:
        """Writes only after the last test, because a test may replace the functions for files."""
        if self.failure is None:
            return
        try:
            self.write_killer(self.failure)
        except Exception:
            # An error here would change pytest's exit code, and with it the mutant's outcome.
            pass

    def write_killer(self, failure: pytest.TestReport) -> None:
        test = str(failure.nodeid)
        file: str | None = test.partition("::")[0]
        # An inherited or imported test is written in another file than the one that collects it.
        written_in = failure.location[0].replace(os.sep, "/")
        if written_in != file or not self.has_paths_from_folder:
            file = None
        line = json.dumps({"mutant": self.mutant, "test": test, "file": file}) + "\n"
        # A single appending write cannot be mixed with that of another of mutmut's children.
        with open(os.path.join(self.folder, "mutjury-killers.jsonl"), "ab", buffering=0) as killers:
            killers.write(line.encode())
