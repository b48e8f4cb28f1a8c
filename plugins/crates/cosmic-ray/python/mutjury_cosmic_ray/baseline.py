"""Runs the tests on the unmutated code, to make sure that their outcomes for mutants mean something."""

from __future__ import annotations

import filecmp
import json
import os
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .workspace import OWN_FOLDER, TestRun, Workspace


class RedTests(Exception):
    """The tests fail without any mutation. The argument is their output."""


class UnusableTests(Exception):
    """The tests would give wrong outcomes for mutants, for a reason other than a failing test."""

    def __init__(self, message: str, output: str = "") -> None:
        # With the prefix, mutjury does not quote a line of the output in place of the message.
        super().__init__(f"{textwrap.indent(output, '| ')}\nerror: {message}")


def check_before(workspaces: list[Workspace], modules: list[str]) -> float:
    """Makes sure that the tests pass, and that they use the copies. Returns how long they take."""
    run, imported_elsewhere = test_and_watch_imports(workspaces[0], modules)
    if imported_elsewhere:
        # The project is installed in a way that leads to the user's own files, or to other copies.
        for workspace in workspaces:
            workspace.import_folders = sorted(set(imported_elsewhere.values()))
        run, imported_elsewhere = test_and_watch_imports(workspaces[0], modules)
    if imported_elsewhere:
        raise UnusableTests(
            f"the tests import {min(imported_elsewhere)} from outside the mutated copy, so they would miss every "
            "mutant; have the tests import it by a relative path, and give its folder the name of its package"
        )
    if not run.has_passed:
        raise RedTests(run.output)
    if len(workspaces) == 1:
        return run.seconds

    runs = test_at_once(workspaces, timeout=10 * len(workspaces) * run.seconds + 30)
    for run in runs:
        if not run.has_passed:
            message = "the unmutated tests pass alone, but not in several copies at once; pass --jobs 1"
            raise UnusableTests(message, run.output)
    return max(run.seconds for run in runs)


def check_after(workspaces: list[Workspace], timeout: float) -> None:
    """Makes sure that the tests did not start to fail for a reason other than the mutants."""
    in_doubt = [workspace for workspace in workspaces if not workspace.has_last_run_passed]
    for run in test_at_once(in_doubt, timeout):
        if not run.has_passed:
            raise UnusableTests(
                "the unmutated tests passed before the mutants and fail after them, so the kills cannot be "
                "trusted; make the tests independent of what an earlier run left behind",
                run.output,
            )


def test_at_once(workspaces: list[Workspace], timeout: float) -> list[TestRun]:
    with ThreadPoolExecutor(max(1, len(workspaces))) as pool:
        return list(pool.map(lambda workspace: workspace.test(timeout), workspaces))


def test_and_watch_imports(workspace: Workspace, modules: list[str]) -> tuple[TestRun, dict[str, Path]]:
    """Also returns the modules that the tests did not get from the copy, each with its import folder."""
    python_path = os.pathsep.join([str(OWN_FOLDER / "startup"), workspace.environment()["PYTHONPATH"]])
    imports: list[tuple[str, Path]] = []
    with tempfile.TemporaryDirectory() as records:
        try:
            run = workspace.test(None, {"PYTHONPATH": python_path, "MUTJURY_IMPORT_RECORDS": records})
        except OSError as error:
            raise UnusableTests(f"the tests cannot be started ({error}); correct `test-command`") from error
        for record in Path(records).glob("*.json"):
            imports.extend((name, Path(file)) for name, file in json.loads(record.read_text()))

    # A module that the tests got from the copy may only share its name with a library.
    imported_files = {file for _, file in imports}
    modules = [module for module in modules if workspace.folder / module not in imported_files]
    imported_elsewhere = {}
    for name, file in set(imports):
        if not file.is_relative_to(workspace.top) and file.exists():
            for module in modules:
                folder = folder_to_import_from(workspace.folder, module, name, file)
                if folder is not None:
                    imported_elsewhere[module] = folder
    return run, imported_elsewhere


def folder_to_import_from(root: Path, module: str, name: str, imported: Path) -> Path | None:
    """Returns `None` unless the file that was imported as `name` is another copy of the module."""
    ending = name.replace(".", "/") + ("/__init__.py" if imported.name == "__init__.py" else ".py")
    if f"/{module}".endswith(f"/{ending}"):
        # A module such as `shop/json.py` or `scripts/random.py` only shares its name with another.
        folder = Path(module.removesuffix(ending))
        is_in_package = (root / folder / "__init__.py").exists()
        is_installed = "site-packages" in imported.parts or "dist-packages" in imported.parts
        if not is_in_package and (is_installed or has_same_code(imported, root / module)):
            return folder
    elif imported.as_posix().endswith(f"/{module}"):
        # The package is installed under another name than its folder has, so no folder can redirect the
        # import. The root is returned, with which the second run fails in the same way.
        if has_same_code(imported, root / module):
            return Path()
    return None


def has_same_code(one: Path, other: Path) -> bool:
    return one.stat().st_size > 0 and filecmp.cmp(one, other, shallow=False)
