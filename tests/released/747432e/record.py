#!/usr/bin/env python3
"""Usage: record.py MUTJURY

Writes stored/ and commands/ with the given binary, which must be built from the released commit.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CASES = HERE.parents[1] / "cases"
MUTJURY = Path(sys.argv[1]).resolve()
HEAD = "report inputs/head.json"
COMPARE = "--compare stored/base-result.json"

# Each command gets `--format json` unless it names a format.
COMMANDS = {
    "select": [
        "select",
        "select --base main",
        "select --base HEAD",
        "select --base nowhere",
        "select --diff inputs/change.diff",
        "select --target fee.ts",
    ],
    "verdicts": [
        HEAD,
        f"{HEAD} --threshold 50 --lane nightly",
        f"{HEAD} --file-threshold 50 --max-survivors 2",
        f"{HEAD} --advisory",
        f"{HEAD} --engine-exit 137",
        f"{HEAD} --shards 2",
        f"{HEAD} --base nowhere",
        f"{HEAD} --threshold 101",
        "report inputs/unfinished.json",
        "report inputs/base.json",
        "report inputs/lost.json --base main",
        "report --base HEAD",
    ],
    "scopes": [
        f"{HEAD} --base main",
        f"{HEAD} --base main --scope files",
        f"{HEAD} --base main --scope lines",
        f"{HEAD} --base main --scope all",
        f"{HEAD} --diff inputs/change.diff --scope lines",
        f"{HEAD} --target age.ts",
    ],
    "formats": [
        f"{report} --base main {COMPARE} --format {name}"
        for name in ["agent", "gitlab", "sarif", "stryker", "common"]
        for report in [HEAD, "report inputs/unfinished.json"]
    ],
    "stored-result": [
        f"{HEAD} --base main {COMPARE} --max-new 1",
        f"{HEAD} --compare stored/result.json --max-new 0",
    ],
    "stored-common-report": ["report stored/common.json", "report stored/common.json --base main --scope lines"],
    "stored-collected-run": ["report stored/collected", "report stored/collected/run-all-0of2"],
    "stored-configuration": [f"{HEAD} --config stored/mutjury.toml"],
    "stored-baseline": [
        "select --since-baseline --lane nightly",
        f"{HEAD} --since-baseline --lane nightly",
        f"{HEAD} --since-baseline",
    ],
    "stored-plugin": ["report inputs/heckler.txt --plugin stored/heckler.wasm"],
}

# Folders of tests/cases, each with the input to report on.
ENGINE_RUNS = {
    "cargo-mutants/mixed": "mutants.out",
    "cargo-mutants/sweep-logs": "artifacts",
    "cosmic-ray/operators": "dump.jsonl",
    "mutasaurus/basic": "reports/results.json",
    "mutmut/statuses": "mutants",
    "stryker/all-statuses": "reports",
}


def run(folder, command, **options):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder.parent), "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, **options)


def git(folder, arguments, **options):
    return run(folder, ["git", *arguments.split()], check=True, **options).stdout


def mutjury(folder, arguments):
    return run(folder, [MUTJURY, *arguments.split()])


def record(folder, arguments):
    if "--format" not in arguments:
        arguments += " --format json"
    done = mutjury(folder, arguments)
    printed = done.stdout
    if "\n```json\n" in printed:
        printed = printed.split("\n```json\n")[1].removesuffix("```\n")
    return {"arguments": arguments, "exit_code": done.returncode, "stdout": json.loads(printed or "null")}


def save(group, records):
    (HERE / "commands").mkdir(exist_ok=True)
    (HERE / "commands" / f"{group}.json").write_text(json.dumps(records, indent=1, ensure_ascii=False) + "\n")


def write_stored_files(project):
    git(project, "checkout --force main")
    mutjury(project, "report inputs/base.json --threshold 75 --out json=stored/base-result.json")
    mutjury(project, "ledger stored/base-result.json --file stored/ledger.md --date 2026-01-01")
    mutjury(project, "baseline set --lane nightly")

    git(project, "checkout feature")
    files = ["json=stored/result.json", "common=stored/common.json", "markdown=stored/comment.md", "issue=stored/issue.md"]
    mutjury(project, f"{HEAD} --out {' --out '.join(files)}")
    (project / "stored/selection.json").write_text(mutjury(project, "select --base main --format json").stdout)
    for shard in ["0/2", "1/2"]:
        mutjury(project, f"run --config inputs/run.toml --base main --collect stored/collected --shard {shard}")
    survivor = json.loads((project / "stored/result.json").read_text())["survivors"][0]
    explained = mutjury(project, f"explain {survivor['id']} stored/result.json").stdout
    entry = explained[explained.index("[[equivalent]]") :]
    (project / "stored/mutjury.toml").write_text(f"max_survivors = 2\n\n{entry}")


def main(scratch):
    history = HERE / "repository.fast-export"
    project = scratch / "project"
    shutil.copytree(HERE / "inputs", project / "inputs")
    (project / "stored").mkdir()
    shutil.copy(HERE / "stored/heckler.wasm", project / "stored")
    git(project, "init --initial-branch main")
    git(project, "fast-import", input=history.read_text())

    write_stored_files(project)
    history.write_text(git(project, "fast-export --all"))
    shutil.copytree(project / "stored", HERE / "stored", dirs_exist_ok=True)

    for group, commands in COMMANDS.items():
        save(group, [record(project, arguments) for arguments in commands])
    records = []
    for case, report in ENGINE_RUNS.items():
        folder = shutil.copytree(CASES / case / "project", scratch / case)
        for file in folder.rglob("*.fixture"):
            file.rename(file.with_suffix(""))
        records.append({"case": case, **record(folder, f"report {report}")})
    save("engines", records)


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))
