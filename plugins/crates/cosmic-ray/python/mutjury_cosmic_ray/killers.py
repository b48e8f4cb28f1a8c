"""A pytest plugin that stops at the test that kills a mutant, and writes that test down.

It runs in the tests' own Python, which need not have cosmic-ray.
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

    # Without the variable, a pytest that a test or pytest-xdist starts is left alone.
    record = os.environ.pop("MUTJURY_KILLER_RECORD", None)
    if record is not None:
        config.option.maxfail = 1
        config.pluginmanager.register(KillerRecorder(record, str(getattr(config, "rootpath", ""))))


class KillerRecorder:
    def __init__(self, record: str, root: str) -> None:
        self.record = record
        self.root = root
        self.failure: pytest.TestReport | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A fixture that several tests share is torn down with whichever of them runs last.
        if self.failure is None and report.failed and report.when != "teardown":
            self.failure = report

    def pytest_unconfigure(self) -> None:
        """Writes only after the last test, because a test may replace the functions for files."""
        if self.failure is None:
            return
        collected_in = self.failure.nodeid.partition("::")[0]
        # An inherited or imported test is written in another file than the one that collects it.
        is_certain = self.failure.location[0].replace(os.sep, "/") == collected_in
        file = os.path.join(self.root, collected_in) if is_certain else None
        with open(self.record, "w") as record:
            json.dump([self.failure.nodeid, file], record)
