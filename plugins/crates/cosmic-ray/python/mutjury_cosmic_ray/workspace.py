"""A copy of the repository in which one mutant at a time is written to disk and tested."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

# The folder that has this package. It stays on `PYTHONPATH`, for the plugin in `killers.py`.
OWN_FOLDER = Path(__file__).resolve().parent.parent
MAX_OUTPUT_BYTES = 1 << 20
UNITTEST_FAILURE = re.compile(r"^={70}\n(?:FAIL|ERROR): (test\w*) \((?!unittest\.)([\w.]+)\)", re.MULTILINE)


@dataclass
class TestRun:
    has_passed: bool
    has_timed_out: bool
    seconds: float
    output: str
    # The name of the first test that failed, and its file if that is certain.
    killer: dict[str, str | None] | None = None


class Workspace:
    """`root` is the path from the top of the repository to the current folder."""

    def __init__(self, root: str, test_command: list[str]) -> None:
        self.test_command = test_command
        self.original = Path.cwd().parents[len(Path(root).parts) - 1] if root else Path.cwd()
        self.temporary = Path(tempfile.mkdtemp()).resolve()
        self.top = place_for_copy(self.original, self.temporary)
        self.folder = self.top / root
        # Further folders to import from, as paths from `folder`.
        self.import_folders: list[Path] = []
        self.last_write = 0
        self.has_last_run_passed = False

    def __enter__(self) -> Workspace:
        shutil.copytree(self.original, self.top, symlinks=True, ignore=not_to_copy)
        return self

    def __exit__(self, *_error: object) -> None:
        shutil.rmtree(self.temporary, ignore_errors=True)

    @contextmanager
    def replace(self, path: str, contents: bytes) -> Iterator[None]:
        file = self.folder / path
        original = file.read_bytes()
        self.write(file, contents)
        try:
            yield
        finally:
            self.write(file, original)

    def write(self, file: Path, contents: bytes) -> None:
        """Python reuses bytecode if its source has the same size, and a time in the same second."""
        self.last_write = max(self.last_write + 1, int(time.time()), int(file.stat().st_mtime) + 1)
        file.write_bytes(contents)
        os.utime(file, (self.last_write, self.last_write))

    def test(self, timeout: float | None, variables: dict[str, str] | None = None) -> TestRun:
        """Runs the test command. `variables` take the place of those from `environment`."""
        record = self.temporary / "killer.json"
        record.unlink(missing_ok=True)
        variables = {**self.environment(), **(variables or {}), "MUTJURY_KILLER_RECORD": str(record)}
        start = time.monotonic()
        code, output = run_command(self.test_command, self.folder, variables, timeout)
        run = TestRun(code == 0, code is None, time.monotonic() - start, output)
        if not run.has_passed and not run.has_timed_out:
            run.killer = self.read_killer(record) or unittest_killer(output)
        self.has_last_run_passed = run.has_passed
        return run

    def read_killer(self, record: Path) -> dict[str, str | None] | None:
        try:
            test, file = json.loads(record.read_text())
        except (OSError, ValueError):
            return None
        if file is None or not Path(file).is_relative_to(self.top):
            return {"test": test, "file": None}
        return {"test": test, "file": Path(os.path.relpath(file, self.folder)).as_posix()}

    def environment(self) -> dict[str, str]:
        """Returns the variables for the tests, in which paths lead to this copy."""
        variables = {**os.environ, "PWD": str(self.folder)}
        variables["PATH"] = os.pathsep.join(self.search_path("PATH"))
        import_folders = [str(self.folder / folder) for folder in self.import_folders]
        variables["PYTHONPATH"] = os.pathsep.join(import_folders + self.search_path("PYTHONPATH"))
        return variables

    def search_path(self, variable: str) -> list[str]:
        folders = []
        for folder in os.environ.get(variable, "").split(os.pathsep):
            if Path(folder).is_relative_to(self.original) and Path(folder) != OWN_FOLDER:
                folder = str(self.top / Path(folder).relative_to(self.original))
            folders.append(folder)
        return folders


def place_for_copy(original: Path, temporary: Path) -> Path:
    """Returns a path that has the original's name, and from which `../lib` leads to the same files."""
    place = temporary
    for folder in [*reversed(original.parents), original]:
        if temporary.is_relative_to(folder):
            continue
        if place != temporary:
            place.mkdir()
            for neighbour in folder.parent.iterdir():
                if neighbour != folder:
                    (place / neighbour.name).symlink_to(neighbour)
        place /= folder.name
    return place


def run_command(
    command: list[str], folder: Path, variables: dict[str, str], timeout: float | None
) -> tuple[int | None, str]:
    """Returns the exit code, which is `None` after a timeout, and the end of the output."""
    # The output goes to a file, because a process in the background would keep a pipe open.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log, start_new_session=True)
        try:
            code = process.wait(timeout)
        except subprocess.TimeoutExpired:
            code = None
        stop(process)
        log.seek(max(0, log.seek(0, os.SEEK_END) - MAX_OUTPUT_BYTES))
        return code, log.read().decode(errors="replace")


def stop(process: subprocess.Popen[bytes]) -> None:
    """Also stops what the tests left running, which could make them fail for the next mutant."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def not_to_copy(folder: str, names: list[str]) -> list[str]:
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths if path == OWN_FOLDER or is_output_of_mutmut(path)]


def is_output_of_mutmut(path: Path) -> bool:
    """That output has a second copy of each test, and pytest refuses two modules with one name."""
    if path.name == "mutants":
        return any(path.rglob("*.py.meta"))
    return os.path.exists(path / "mutmut-stats.json")


def unittest_killer(output: str) -> dict[str, str | None] | None:
    """The file stays unknown, because the test's class may have inherited the test."""
    failure = UNITTEST_FAILURE.search(output)
    if failure is None:
        return None
    method, place = failure.groups()
    # Before Python 3.11, the place is only the class.
    return {"test": f"{place.removesuffix('.' + method)}.{method}", "file": None}
