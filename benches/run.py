#!/usr/bin/env python3
"""Times pairs of commands, and prints the figures for docs/performance.md. Needs Linux, git, node and npm."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import inputs

BENCHES = Path(__file__).resolve().parent
PEER = "mutation-testing-metrics@3.9.0"
# Each pair is repeated for at least this long, because the times of short runs vary the most.
MIN_SECONDS = 5
# The answer is looked for in this many bytes at each end of the output, because this process must stay small.
CHECKED_BYTES = 1 << 20


@dataclass
class Side:
    """One of the two things that a benchmark compares."""

    name: str
    folder: Path
    commands: list[list[str]]
    # Text that the commands must print, so that a wrong answer cannot count as a fast one.
    answer: str
    may_fail: bool = False


@dataclass
class Sample:
    seconds: float
    megabytes: float


class Bench:
    """The benchmarks. Each method that WORK names returns the two sides to compare."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = str(binary.resolve()), folder.resolve()

    def input(self, make: Callable[..., None], *sizes: int) -> Path:
        folder = self.folder / "-".join([make.__name__, *map(str, sizes)])
        if not folder.exists():
            print(f"making {folder.name}", file=sys.stderr)
            draft = Path(tempfile.mkdtemp(dir=self.folder))
            # Make the input in another process. A child's peak memory starts at its parent's, so this process
            # must stay small.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(make, draft, *sizes).result()
            draft.rename(folder)
        return folder

    def mutjury(self, folder: Path, arguments: str, answer: str, name: str = "mutjury") -> Side:
        return Side(name, folder, [[self.binary, *arguments.split()]], answer)

    def peer(self, report: Path, answer: str, may_fail: bool = False) -> Side:
        folder = self.input(install_peer)
        return Side("peer", folder, [["node", "peer.mjs", str(report)]], answer, may_fail)

    def million(self) -> tuple[Side, Side]:
        folder, answer = self.input(inputs.stryker, 10_000, 20), "850000/1080000"
        ours = self.mutjury(folder, "report --advisory mutation.json", f"FAIL  78.7% ({answer}")
        return ours, self.peer(folder / "mutation.json", answer)

    def gigabyte(self) -> tuple[Side, Side]:
        folder, answer = self.input(inputs.stryker, 1000, 2500), "85000/108000"
        ours = self.mutjury(folder, "report --advisory mutation.json", f"FAIL  78.7% ({answer}")
        return ours, self.peer(folder / "mutation.json", answer, may_fail=True)

    def shop(self) -> tuple[Side, Side]:
        folder = self.input(inputs.shop)
        ours = self.mutjury(folder, "report --advisory --base main", "score: 71.43% (135/189")
        return ours, self.peer(folder / "web/reports/mutation/mutation.json", "85/108")

    def shards(self) -> tuple[Side, Side]:
        def side(copies: int) -> Side:
            folder, answer = self.input(inputs.cargo_mutants, copies, 64), f"({48 * copies}/{67 * copies}"
            return self.mutjury(folder, "report --advisory --shards 64 shards", answer, f"{68 * copies:,} mutants")

        return side(1480), side(148)

    def mutmut(self) -> tuple[Side, Side]:
        def side(copies: int) -> Side:
            folder, answer = self.input(inputs.mutmut, copies), f"({88 * copies}/{120 * copies}"
            return self.mutjury(folder, "report --advisory mutants", answer, f"{120 * copies:,} mutants")

        return side(420), side(42)

    def pit(self) -> tuple[Side, Side]:
        def side(copies: int) -> Side:
            folder, answer = self.input(inputs.pit, copies), f"({9 * copies}/{12 * copies}"
            return self.mutjury(folder, "report --advisory mutations.xml", answer, f"{12 * copies:,} mutants")

        return side(10_000), side(1000)

    def select(self) -> tuple[Side, Side]:
        folder = self.input(inputs.repository, 1000, 1000)
        commands = [["git", "diff", "--name-status", "main"], ["git", "status"]]
        theirs = Side("git", folder, commands, "packages/p999/")
        return self.mutjury(folder, "select --base main", "1000 changed production files"), theirs

    def json(self) -> tuple[Side, Side]:
        def side(copies: int) -> Side:
            folder, answer = self.input(inputs.stryker, copies, 20), f'"detected": {85 * copies},'
            arguments = "report --advisory --format json mutation.json"
            return self.mutjury(folder, arguments, answer, f"{108 * copies:,} mutants")

        return side(10_000), side(1000)

    def stryker_export(self) -> tuple[Side, Side]:
        def side(copies: int) -> Side:
            folder, answer = self.input(inputs.stryker, copies, 20), f'"src/p{copies - 1}/cart.ts"'
            arguments = "report --advisory --format stryker mutation.json"
            return self.mutjury(folder, arguments, answer, f"{108 * copies:,} mutants")

        return side(1000), side(100)

    def identical_lines(self) -> tuple[Side, Side]:
        def side(count: int) -> Side:
            folder = self.input(inputs.identical_lines, count)
            return self.compared_with_main(folder, "1 new survivor", f"{count:,} identical lines")

        return side(2000), side(200)

    def equivalents(self) -> tuple[Side, Side]:
        def side(count: int) -> Side:
            folder, answer = self.input(inputs.equivalents, count), f"({5 * count}/{9 * count}"
            return self.mutjury(folder, "report --advisory --base main", answer, f"{count:,} patterns")

        return side(2000), side(200)

    def many_shards(self) -> tuple[Side, Side]:
        def side(count: int) -> Side:
            folder, answer = self.input(inputs.shards, count), f"FAIL  50% ({5 * count}/{10 * count}"
            return self.mutjury(folder, f"report --advisory --shards {count} shards", answer, f"{count:,} shards")

        return side(2000), side(200)

    def packages(self) -> tuple[Side, Side]:
        def side(count: int) -> Side:
            folder, answer = self.input(inputs.packages, count), f"FAIL  50% ({5 * count}/{10 * count}"
            return self.mutjury(folder, "report --advisory --base main", answer, f"{count:,} packages")

        return side(2000), side(200)

    def renames(self) -> tuple[Side, Side]:
        def side(count: int) -> Side:
            folder = self.input(inputs.renames, count)
            return self.compared_with_main(folder, "0 new survivors", f"{count:,} renamed files")

        return side(2000), side(200)

    def compared_with_main(self, folder: Path, answer: str, name: str) -> Side:
        """Saves the result of `main`, and returns the side that compares the branch with that result."""
        inputs.git(folder, "checkout", "--quiet", "main")
        measure(self.mutjury(folder, "report --advisory out/main.json --out json=out/result.json", "FAIL"))
        inputs.git(folder, "checkout", "--quiet", "feature")
        return self.mutjury(folder, "report --advisory --base main --compare out/result.json", answer, name)


# Each of these compares an input with a tenth of that input, so linear growth gives a ratio of at most 10.
GROWTH = ["json", "stryker_export", "identical_lines", "equivalents", "many_shards", "packages", "renames"]
WORK = ["million", "gigabyte", "shop", "shards", "mutmut", "pit", "select", *GROWTH]


def install_peer(folder: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", ".", PEER], cwd=folder, check=True)
    shutil.copy(BENCHES / "peer.mjs", folder)


def measure(side: Side) -> Sample | None:
    """Runs a side once. Returns None if it failed and is allowed to fail."""
    peak, failed = 0, False
    with tempfile.TemporaryFile() as output, tempfile.TemporaryDirectory() as cache:
        environment = {**inputs.PLAIN_GIT, "MUTJURY_CACHE_DIR": cache}
        start = time.perf_counter()
        for command in side.commands:
            child = subprocess.Popen(command, cwd=side.folder, env=environment, stdout=output, stderr=output)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            peak, failed = max(peak, usage.ru_maxrss), failed or child.returncode != 0
        seconds = time.perf_counter() - start
        printed = start_and_end(output)
    if failed and side.may_fail:
        return None
    if failed or side.answer not in printed:
        sys.exit(f"{side.commands} failed, or did not print {side.answer!r}:\n{printed[:2000]}")
    return Sample(seconds, peak * 1024 / 1e6)


def start_and_end(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(0)
    start = output.read(CHECKED_BYTES)
    output.seek(max(len(start), size - CHECKED_BYTES))
    return (start + output.read()).decode(errors="replace")


def compare(pair: tuple[Side, Side], rounds: int) -> str:
    # The first run of each side only fills the page cache. A side that crashes is left out.
    samples: list[tuple[Side, list[Sample]]] = [(side, []) for side in pair if measure(side)]
    start, done = time.perf_counter(), 0
    while done < rounds or time.perf_counter() - start < MIN_SECONDS:
        for side, taken in samples:
            sample = measure(side)
            if sample is not None:
                taken.append(sample)
        done += 1
    medians = [statistics.median(sample.seconds for sample in taken) for _, taken in samples]
    cells = [
        f"{side.name}: {median:.3g} s, {max(sample.megabytes for sample in taken):.0f} MB"
        for (side, taken), median in zip(samples, medians, strict=True)
    ]
    if len(medians) == 2:
        cells.append(f"{medians[0] / medians[1]:.2f}")
    else:
        cells += [f"{pair[1].name}: crashes", ""]
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    target = BENCHES.parent / "target"
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORK)}; default: all")
    parser.add_argument("--growth", action="store_true", help=f"add {', '.join(GROWTH)} to the chosen work")
    parser.add_argument("--binary", type=Path, default=target / "release/mutjury")
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(tempfile.gettempdir()) / "mutjury-bench",
        help="where to keep the inputs, 3 GB in all; must be outside any git repository",
    )
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    if unknown := set(options.work) - set(WORK):
        parser.error(f"unknown work: {', '.join(unknown)}")
    options.folder.mkdir(parents=True, exist_ok=True)

    bench = Bench(options.binary, options.folder)
    print("| work | first | second | first ÷ second |\n|---|---|---|--:|")
    chosen = options.work + GROWTH if options.growth else options.work
    for name in chosen or WORK:
        print(f"| {name} | {compare(getattr(bench, name)(), options.rounds)} |", flush=True)


if __name__ == "__main__":
    main()
