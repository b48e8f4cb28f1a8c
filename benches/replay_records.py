#!/usr/bin/env python3
"""Records a series of commits one by one, and compares the last record with a whole run of the last commit.

The commits are checked out in a scratch clone, as for replay.py. The first gets a whole run, and each later one gets
`mutjury check --since-record --record`.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from engines_alone import MeasurementError, execute
from replay import VERDICT_CODES, Clone, absolute_path, add_clone_options, git

Json = dict[str, Any]

# The lanes of the series and of the whole run that it is compared with.
SERIES, WHOLE = "series", "whole"


def record(mutjury: Path, folder: Path, *arguments: str) -> tuple[Json, float]:
    """Returns the result and the seconds."""
    finished = execute([mutjury, *arguments, "--record", "--format=json"], folder, VERDICT_CODES)
    return json.loads(finished.stdout), finished.seconds


def mutants_of_head(folder: Path, lane: str) -> dict[str, Json]:
    """The mutants in the record of HEAD, by their places and ids."""
    ref = f"refs/mutjury-records/{lane}/{git(folder, 'rev-parse', 'HEAD^{tree}')}"
    mutants = {}
    for name in git(folder, "ls-tree", "-r", "--name-only", ref, "files").splitlines():
        file = json.loads(git(folder, "show", f"{ref}:{name}"))
        for mutant in file["mutants"]:
            mutants[f"{file['path']}:{mutant['line']}:{mutant['column']} [{mutant['id']}]"] = mutant
    return mutants


def replay(mutjury: Path, clone: Clone, revision: str, count: int) -> None:
    folder = clone.folder
    commits = git(clone.repository, "rev-list", "--first-parent", f"--max-count={count + 1}", revision).split()
    git(folder, "fetch", "--force", clone.repository, commits[0])
    for ref in git(folder, "for-each-ref", "--format=%(refname)", "refs/mutjury-records").split():
        git(folder, "update-ref", "-d", ref)

    parent: list[str] = []
    series_seconds = 0.0
    for commit in reversed(commits):
        head = git(folder, "commit-tree", "-m", commit, *parent, clone.set_up(commit))
        git(folder, "reset", "--soft", head)
        command = ["check", "--since-record"] if parent else ["run", "--scope=all"]
        result, seconds = record(mutjury, folder, *command, f"--lane={SERIES}")
        codes = " ".join(message["code"] for message in result["reasons"] + result["warnings"])
        print(f"{commit[:7]} {seconds:6.1f} s  {result['verdict']}  {codes}  {result.get('rechecks', '')}", flush=True)
        series_seconds += seconds if parent else 0
        parent = ["-p", head]

    _, whole_seconds = record(mutjury, folder, "run", "--scope=all", f"--lane={WHOLE}")
    series, whole = mutants_of_head(folder, SERIES), mutants_of_head(folder, WHOLE)
    differences = 0
    for place in sorted(series.keys() | whole.keys()):
        old, new = (mutants.get(place, {"status": "absent"}) for mutants in (series, whole))
        # `check` leaves out noise that a whole run tries, so that is left out of the comparison too.
        if old["status"] not in (new["status"], "ignored"):
            differences += 1
            tried = git(folder, "log", "-1", "--format=%s", old["tried"]["commit"])[:7] if "tried" in old else "none"
            print(f"{place}: {old['status']} in the series (tried at {tried}), {new['status']} in the whole run")
    print(
        f"{len(whole)} mutants, {len(series.keys() ^ whole.keys())} in only one record, {differences} outcomes differ; "
        f"{len(commits) - 1} commits took {series_seconds:.0f} s, and the whole run {whole_seconds:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", metavar="REPO", type=absolute_path)
    parser.add_argument("commit", metavar="COMMIT", help="the last commit of the series")
    parser.add_argument("--mutjury", metavar="BIN", type=absolute_path, required=True, help="the program to run")
    add_clone_options(parser)
    parser.add_argument("--count", type=int, default=30, help="how many commits follow the first; default: 30")
    options = parser.parse_args()
    try:
        replay(options.mutjury, Clone(options.repository, options.folder, options.setup), options.commit, options.count)
    except MeasurementError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
