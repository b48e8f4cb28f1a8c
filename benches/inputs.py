"""Makes large benchmark inputs, most by repeating the shop's real reports. Each generator fills an empty folder."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

SHOP = Path(__file__).resolve().parent.parent / "examples/shop"
PLAIN_GIT = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
STRYKER_REPORT = "reports/mutation/mutation.json"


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


def one_stryker_file(folder: Path, copies: int) -> None:
    """A Stryker report of one file, in which the shop's `cart.ts` with its 45 mutants is repeated."""
    report = load(SHOP / "reports/web/reports/mutation/mutation.json")
    entry = report["files"]["src/cart.ts"]
    mutants = []
    for copy in range(copies):
        for mutant in json.loads(json.dumps(entry["mutants"])):
            for position in mutant["location"].values():
                position["line"] += copy * entry["source"].count("\n")
            mutants.append({**mutant, "id": f"{copy}-{mutant['id']}"})
    source = entry["source"] * copies
    write(folder / "src/cart.ts", source)
    files = {"src/cart.ts": {**entry, "source": source, "mutants": mutants}}
    tests = {path: {"tests": file["tests"]} for path, file in report["testFiles"].items()}
    write(folder / "mutation.json", compact_json({**report, "files": files, "testFiles": tests}))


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


def pit(folder: Path, copies: int) -> None:
    """PIT's XML for copies of a recorded project with 12 mutants, 9 of them detected. Each has its own package."""
    project = SHOP.parent.parent / "tests/cases/pit/timeout/project"
    mutations = "\n".join(re.findall("<mutation .*</mutation>", read(project / "target/pit-reports/mutations.xml")))
    sources = {file.name: read(file) for file in project.glob("src/main/java/shop/*.java")}
    write(folder / "pom.xml", "<project/>")
    with (folder / "mutations.xml").open("w", encoding="utf-8") as report:
        report.write("<mutations>\n")
        for copy in range(copies):
            report.write(mutations.replace("shop.", f"p{copy}.") + "\n")
            for name, source in sources.items():
                write(folder / f"src/main/java/p{copy}/{name}", source.replace("package shop", f"package p{copy}"))
        report.write("</mutations>\n")


def repository(folder: Path, packages: int, changed: int) -> None:
    """A git repository of packages with 100 files each. The checked-out branch edits one line in `changed` files."""
    source, sources = read(SHOP / "head/web/src/cart.ts"), []
    for package in (folder / f"packages/p{number}" for number in range(packages)):
        write(package / "package.json", "{}\n")
        package_sources = [package / f"src/part{number % 8}/file{number}.ts" for number in range(80)]
        package_tests = [package / f"test/file{number}.test.ts" for number in range(19)]
        for file in package_sources + package_tests:
            write(file, f"// {file.relative_to(folder)}\n{source}")
        sources += package_sources
    start_branch(folder)
    for file in sources[:: len(sources) // changed]:
        write(file, read(file).replace("<=", "<", 1))
    commit(folder)
    git(folder, "gc", "--quiet")


def identical_lines(folder: Path, count: int) -> None:
    """One file with the same surviving line in `count` functions. The branch adds one more such function on top."""
    functions = [f"export function f{number}(a) {{\n  return a < 1;\n}}\n" for number in range(count + 1)]
    change(folder, {"src/a.ts": "".join(functions[1:])}, {"src/a.ts": "".join(functions)})


def equivalents(folder: Path, count: int) -> None:
    """`count` new files, each with an [[equivalent]] whose pattern accepts one of the file's five survivors."""
    entry = "[[equivalent]]\npaths = ['src/f{0}.ts']\npattern = 'a < {0}1\\b'\nreason = 'never equal'\n"
    write(folder / "mutjury.toml", "".join(entry.format(number) for number in range(count)))
    change(folder, {}, {f"src/f{number}.ts": comparisons(number) for number in range(count)})


def shards(folder: Path, count: int) -> None:
    """A sweep of `count` Stryker reports, each about one file."""
    write(folder / "package.json", "{}\n")
    for number in range(count):
        path, source = f"src/f{number}.ts", comparisons(number)
        write(folder / path, source)
        write(folder / f"shards/mutants-{number}/mutation.json", stryker_report({path: source}))


def packages(folder: Path, count: int) -> None:
    """`count` packages that each have a Stryker report on a file of the same name. The branch adds those files."""
    write(folder / ".gitignore", "reports/\n")
    for number in range(count):
        write(folder / f"packages/p{number}/package.json", "{}\n")
    start_branch(folder)
    for number in range(count):
        package, source = folder / f"packages/p{number}", comparisons(number)
        write(package / "src/index.ts", source)
        write(package / STRYKER_REPORT, stryker_report({"src/index.ts": source}))
    commit(folder)


def renames(folder: Path, count: int) -> None:
    """`count` files that the branch renames. It also adds a line to every second file."""
    old = {f"src/old{number}.ts": comparisons(number) for number in range(count)}
    new = {f"src/new{number}.ts": "// Renamed.\n" * (number % 2) + comparisons(number) for number in range(count)}
    change(folder, old, new)


def comparisons(number: int) -> str:
    """Ten lines with a comparison each. No two numbers give the same line."""
    return "".join(f"export const f{number}_{digit} = (a: number) => a < {number}{digit};\n" for digit in range(10))


def stryker_report(sources: dict[str, str]) -> str:
    """A report with a mutant for each `<`. The mutant survives if `a` is compared with an odd number."""
    files = {}
    for path, source in sources.items():
        mutants = []
        for number, line in enumerate(source.splitlines(), 1):
            if comparison := re.search(r"a < (\d+)", line):
                start, end = ({"line": number, "column": offset + 1} for offset in comparison.span())
                mutant = {
                    "id": f"{path}:{number}",
                    "mutatorName": "EqualityOperator",
                    "replacement": comparison[0].replace("<", "<="),
                    "status": "Survived" if int(comparison[1]) % 2 else "Killed",
                    "location": {"start": start, "end": end},
                }
                mutants.append(mutant)
        files[path] = {"language": "typescript", "source": source, "mutants": mutants}
    return compact_json({"schemaVersion": "1.0", "thresholds": {"high": 80, "low": 60}, "files": files})


def change(folder: Path, old: dict[str, str], new: dict[str, str]) -> None:
    """A package whose branch replaces the `old` sources with the `new` ones. The report on `main` is out/main.json."""
    write(folder / "package.json", "{}\n")
    write(folder / ".gitignore", "out/\nreports/\n")
    for path, source in old.items():
        write(folder / path, source)
    write(folder / "out/main.json", stryker_report(old))
    start_branch(folder)
    for path in old:
        (folder / path).unlink()
    for path, source in new.items():
        write(folder / path, source)
    write(folder / STRYKER_REPORT, stryker_report(new))
    commit(folder)


def start_branch(folder: Path) -> None:
    """Commits the folder as `main` of a new repository, and checks out the branch `feature`."""
    git(folder, "init", "--quiet", "--initial-branch", "main")
    commit(folder)
    git(folder, "checkout", "--quiet", "-b", "feature")


def commit(folder: Path) -> None:
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "Change")


def git(folder: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *arguments], cwd=folder, env=PLAIN_GIT, check=True)


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def load(file: Path) -> Any:  # noqa: ANN401
    return json.loads(read(file))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
