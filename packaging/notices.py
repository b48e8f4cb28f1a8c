"""Collects the licences of the third-party code in the program. Every package that ships the program needs them."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

# The names of licence files. They are searched for at any depth, because some crates bundle a C library that has its
# own licence.
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice)([-.].*)?(?<!\.rs)", re.IGNORECASE)
SEPARATOR = "\n\n" + "=" * 80 + "\n"


def notices(root: Path) -> str:
    """The text of LICENSE-THIRD-PARTY: a list of the crates, and then each distinct licence text once."""
    plugins = linked_crates(root / "plugins" / "crates", "--workspace", "--exclude", "mutjury-componentize")
    index = ["mutjury is built from these crates. The licence files that they come with follow.\n"]
    files_by_text: dict[str, list[str]] = defaultdict(list)
    for name, crate in sorted((linked_crates(root) | plugins).items()):
        index.append(f"{name}: {crate['license']} {crate['repository'] or ''}")
        folder = Path(crate["manifest_path"]).parent
        for file in sorted(folder.rglob("*")):
            if NOTICE.fullmatch(file.name) and file.is_file():
                text = file.read_text(encoding="utf-8", errors="replace").strip("\n")
                files_by_text[text].append(f"{name}: {file.relative_to(folder).as_posix()}")
    texts = ["\n".join([*files, "", text]) for text, files in files_by_text.items()]
    return SEPARATOR.join(["\n".join(index), *texts]) + "\n"


def linked_crates(workspace: Path, *members: str) -> dict[str, Any]:
    """The metadata of each third-party crate that the workspace's `members` link, keyed by name and version."""
    tree = cargo(workspace, "tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *members)
    names = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = cargo(workspace, "metadata", "--format-version", "1", "--filter-platform", "host-tuple")
    crates = {f"{crate['name']} v{crate['version']}": crate for crate in json.loads(metadata)["packages"]}
    return {name: crates[name] for name in names - {""} if crates[name]["source"]}


def cargo(workspace: Path, *arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=workspace, encoding="utf-8")
