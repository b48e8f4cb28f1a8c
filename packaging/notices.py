"""The licences of other people's code in the program, which must go wherever the program goes."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

# At any depth, since some crates bundle a C library under a licence of its own.
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice)([-.].*)?(?<!\.rs)", re.IGNORECASE)
RULE = "\n\n" + "=" * 80 + "\n"


def notices(root: Path) -> str:
    plugins = linked(root / "plugins" / "crates", "--workspace", "--exclude", "mutjury-componentize")
    index = ["mutjury is built from these crates. The licence files that they come with follow.\n"]
    owners: dict[str, list[str]] = defaultdict(list)
    for name, crate in sorted((linked(root) | plugins).items()):
        index.append(f"{name}: {crate['license']} {crate['repository'] or ''}")
        folder = Path(crate["manifest_path"]).parent
        for file in sorted(folder.rglob("*")):
            if NOTICE.fullmatch(file.name) and file.is_file():
                text = file.read_text(encoding="utf-8", errors="replace").strip("\n")
                owners[text].append(f"{name}: {file.relative_to(folder).as_posix()}")
    texts = ["\n".join([*files, "", text]) for text, files in owners.items()]
    return RULE.join(["\n".join(index), *texts]) + "\n"


def linked(workspace: Path, *members: str) -> dict[str, Any]:
    """The published crates that these members link, by name and version."""
    tree = cargo(workspace, "tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *members)
    names = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = cargo(workspace, "metadata", "--format-version", "1", "--filter-platform", "host-tuple")
    crates = {f"{crate['name']} v{crate['version']}": crate for crate in json.loads(metadata)["packages"]}
    return {name: crates[name] for name in names - {""} if crates[name]["source"]}


def cargo(workspace: Path, *arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=workspace, encoding="utf-8")
