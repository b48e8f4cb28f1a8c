"""Writes down the file of each module that a Python process has imported, when that process ends.

Python loads this module at its start. It is on `PYTHONPATH` only for a run of the unmutated tests.
"""

import atexit
import importlib.machinery
import importlib.util
import json
import os
import sys


def record_imports(folder: str) -> None:
    imports = []
    for name, module in list(sys.modules.items()):
        try:
            # An ordinary look-up would load a lazy module.
            file = object.__getattribute__(module, "__dict__").get("__file__")
        except AttributeError:
            continue
        if isinstance(file, str):
            imports.append((name, os.path.realpath(file)))
    draft = os.path.join(folder, str(os.getpid()))
    try:
        with open(draft, "w") as record:
            json.dump(imports, record)
        os.replace(draft, draft + ".json")
    except OSError:
        # A test may compare all that its child process prints, so there must be no traceback.
        pass


def load_hidden_module() -> None:
    """Runs the `sitecustomize` that Python would have loaded without this one."""
    folders = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", folders)
    if spec is not None and spec.loader is not None:
        module = sys.modules["sitecustomize"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if "MUTJURY_IMPORT_RECORDS" in os.environ:
    atexit.register(record_imports, os.environ["MUTJURY_IMPORT_RECORDS"])
load_hidden_module()
