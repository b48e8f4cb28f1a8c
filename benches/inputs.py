"""Makes large benchmark inputs by repeating the shop's real reports. Each generator fills an empty folder."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

SHOP = Path(__file__).resolve().parent.parent / "examples/shop"
PLAIN_GIT = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def shop(folder: Path) -> None:
    subprocess.run([SHOP / "make-repo", folder], check=True)


def stryker(folder: Path, copies: int, covering: int) -> None:
    """A Stryker report with 108 mutants per copy, 85 of them killed. Each covered mutant lists `covering` tests."""
    other_keys = load(SHOP / "reports/web/reports/mutation/mutation.json")
    entries = other_keys.pop("files")
    tests = [str(number) for number in range(max(5000, 2 * covering))]
    named_tests = [{"id": test, "name": f"suite case {test}"} for test in tests]
    other_keys["testFiles"] = {"test/all.test.ts": {"tests": named_tests}}
    ids = iter(range(1 << 62))

    with (folder / "mutation.json").open("w", encoding="utf-8") as report:
        prefix = '{"files":{'
        for copy in range(copies):
            reached = tests[copy % (len(tests) - covering) :][:covering]
            for old_path, entry in entries.items():
                path = old_path.replace("src/", f"src/p{copy}/")
                write(folder / path, entry["source"])
                for mutant in entry["mutants"]:
                    fresh = {"id": str(next(ids)), "coveredBy": reached, "killedBy": reached[:1]}
                    mutant.update({key: value for key, value in fresh.items() if mutant.get(key)})
                report.write(f'{prefix}"{path}":{compact_json(entry)}')
                prefix = ","
        report.write("}," + compact_json(other_keys).removeprefix("{"))


def cargo_mutants(folder: Path, copies: int, shards: int) -> None:
    """A cargo-mutants sweep with 68 mutants per copy, assigned round-robin so that every file spans many shards."""
    recorded = SHOP / "reports/pricing/mutants.out"
    run = load(recorded / "outcomes.json")
    baseline, *outcomes = run.pop("outcomes")
    plan = {mutant["name"]: mutant for mutant in load(recorded / "mutants.json")}
    # Each mutant's entry in mutants.json, and its entry in outcomes.json.
    pairs = [(compact_json(plan[outcome["scenario"]["Mutant"]["name"]]), compact_json(outcome)) for outcome in outcomes]

    write(folder / "Cargo.toml", "[workspace]\n")
    for copy in range(copies):
        for source in (SHOP / "head/pricing/crates").glob("*/src/*.rs"):
            write(folder / f"crates/c{copy}" / source.relative_to(SHOP / "head/pricing/crates"), read(source))
    for shard in range(shards):
        assigned = [divmod(number, len(pairs)) for number in range(shard, copies * len(pairs), shards)]
        planned, judged = (
            [json.loads(pairs[index][side].replace("crates/", f"crates/c{copy}/")) for copy, index in assigned]
            for side in (0, 1)
        )
        output = folder / f"shards/mutants-{shard}"
        write(output / "mutants.json", json.dumps(planned, indent=2))
        totals = {"total_mutants": len(assigned), "end_time": run["end_time"]}
        write(output / "outcomes.json", json.dumps({"outcomes": [baseline, *judged], **totals}, indent=2))


def mutmut(folder: Path, copies: int) -> None:
    """A mutmut folder with 120 mutants per copy."""
    recorded = SHOP / "reports/billing/mutants"
    covering_tests = load(recorded / "mutmut-stats.json")["tests_by_mangled_function_name"]
    write(folder / "pyproject.toml", read(SHOP / "head/billing/pyproject.toml"))
    stats = {}
    for package in (f"billing{copy}" for copy in range(copies)):
        for origin, place in [(SHOP / "head/billing", folder), (recorded, folder / "mutants")]:
            for file in (origin / "src/billing").glob("*.py*"):
                write(place / "src" / package / file.name, read(file).replace('"billing.', f'"{package}.'))
        stats.update({name.replace("billing", package, 1): tests for name, tests in covering_tests.items()})
    write(folder / "mutants/mutmut-stats.json", json.dumps({"tests_by_mangled_function_name": stats}, indent=4))


def repository(folder: Path, packages: int, changed: int) -> None:
    """A git repository of packages with 100 files each. The checked-out branch edits one line in `changed` files."""

    def git(*arguments: str) -> None:
        settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        subprocess.run(["git", *settings, *arguments], cwd=folder, env=PLAIN_GIT, check=True)

    source, sources = read(SHOP / "head/web/src/cart.ts"), []
    for package in (folder / f"packages/p{number}" for number in range(packages)):
        write(package / "package.json", "{}\n")
        package_sources = [package / f"src/part{number % 8}/file{number}.ts" for number in range(80)]
        package_tests = [package / f"test/file{number}.test.ts" for number in range(19)]
        for file in package_sources + package_tests:
            write(file, f"// {file.relative_to(folder)}\n{source}")
        sources += package_sources
    git("init", "--quiet", "--initial-branch", "main")
    git("add", "--all")
    git("commit", "--quiet", "--message", "Start")
    git("checkout", "--quiet", "-b", "feature")
    for file in sources[:: len(sources) // changed]:
        write(file, read(file).replace("<=", "<", 1))
    git("commit", "--quiet", "--all", "--message", "Change")
    git("gc", "--quiet")


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def load(file: Path) -> Any:  # noqa: ANN401
    return json.loads(read(file))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
