#!/usr/bin/env python3
"""Builds each package for this machine, installs it in a clean folder, and tests it. Publishes nothing.

Needs Rust, git, bash, npm and Python 3.11. The packages are left in target/packages.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from notices import notices

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "target"
OUTPUT = TARGET / "packages"
# This file is written next to our own licences, so that the wheel and the npm packages include it.
NOTICES = ROOT / "LICENSE-THIRD-PARTY"
PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
VERSION = PACKAGE["version"]
PYTHON_TOOLS = ["maturin==1.17.0", "uv==0.13.15"]
ENGINE = ["cosmic-ray==8.9.0", "pytest==9.2.0"]
# Node's names for the platforms in .github/workflows/release.yml. action/download uses the same names.
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64"]
PROGRAM, SCRIPTS = ("mutjury.exe", "Scripts") if os.name == "nt" else ("mutjury", "bin")

Command = list[str | Path]


@dataclass
class InstallSite:
    """An empty folder outside the checkout to install into, and the options to build with."""

    folder: Path
    profile: str
    is_for_registry: bool


def crate(site: InstallSite) -> Iterator[Command]:
    build("cargo", "package", "--locked", "--no-verify")
    packed = shutil.copy(TARGET / "package" / f"mutjury-{VERSION}.crate", OUTPUT)
    with tarfile.open(packed) as files:
        files.extractall(site.folder, filter="data")
    yield cargo_install(site, "--path", site.folder / f"mutjury-{VERSION}")


def git(site: InstallSite) -> Iterator[Command]:
    yield cargo_install(site, "--git", ROOT.as_uri(), "mutjury")


def cargo_install(site: InstallSite, *source: str | Path) -> Command:
    options = ["--locked", "--profile", site.profile]
    # Sharing the target folder avoids compiling the dependencies again.
    build("cargo", "install", *options, "--target-dir", TARGET, "--root", site.folder, *source, folder=site.folder)
    return [site.folder / "bin" / PROGRAM]


def wheel(site: InstallSite) -> Iterator[Command]:
    tools, user = (make_venv(site.folder / name) for name in ("tools", "user"))
    build(tools / "pip", "install", "--quiet", *PYTHON_TOOLS)
    build(tools / "maturin", "build", "--profile", site.profile, "--out", OUTPUT)
    (file,) = OUTPUT.glob("*.whl")
    run_as_user([user / "pip", "install", "--quiet", "--no-index", file], site.folder).check_returncode()
    expect_notices(user.parent)
    yield [user / PROGRAM]
    yield [tools / "uvx", "--offline", "--cache-dir", site.folder / "cache", "--from", file, "mutjury"]


def make_venv(folder: Path) -> Path:
    """Creates a Python environment, and returns the folder that contains its programs."""
    build(sys.executable, "-m", "venv", folder)
    return folder / SCRIPTS


def build_program(site: InstallSite) -> Path:
    build("cargo", "build", "--locked", "--profile", site.profile)
    return TARGET / ("debug" if site.profile == "dev" else site.profile) / PROGRAM


def system_and_processor() -> list[str]:
    return run_as_user(["node", "--print", "process.platform + ' ' + process.arch"], ROOT).stdout.split()


def archive(site: InstallSite) -> Iterator[Command]:
    """The archive that the Action and the GitLab template download, which is installed with their own script."""
    system, processor = system_and_processor()
    with tarfile.open(OUTPUT / f"mutjury-{system}-{processor}.tar.gz", "w:gz", compresslevel=6) as packed:
        for file in [build_program(site), *ROOT.glob("LICENSE-*")]:
            packed.add(file, file.name)
    release, installed = site.folder / "release", site.folder / "bin"
    release.mkdir()
    shutil.copy(str(packed.name), release)
    build("bash", "packaging/release", release.as_posix(), release.as_uri())
    build("bash", "action/download", release.as_uri(), installed.as_posix())
    expect_notices(installed)
    yield [installed / PROGRAM]


def npm(site: InstallSite) -> Iterator[Command]:
    program = build_program(site)
    system, processor = system_and_processor()
    platform = {"os": [system], "cpu": [processor]} | ({"libc": ["glibc"]} if system == "linux" else {})
    this_platform = f"{system}-{processor}"
    platform_package = npm_pack(site, f"@mutjury/{this_platform}", [program], {**platform, "preferUnplugged": True})
    # `npm ci` refuses a package whose dependencies it cannot find, even optional ones. So the launcher names the
    # platforms only if their packages will be on a registry.
    platforms = PLATFORMS if site.is_for_registry else []
    dependencies = {f"@mutjury/{name}": VERSION for name in platforms}
    files = [ROOT / "packaging" / "launcher.js", ROOT / "README.md"]
    launcher = npm_pack(site, "mutjury", files, {"bin": "launcher.js", "optionalDependencies": dependencies})

    (site.folder / "package.json").write_text("{}")
    options: Command = ["--offline", "--cache", site.folder / "cache"]
    npx: Command = ["npx", *options, "mutjury"]
    install: Command = ["npm", "install", *options, "--ignore-scripts", "--no-audit"]
    run_as_user([*install, launcher], site.folder).check_returncode()
    expect("the launcher's exit code without the program", run_as_user([*npx, "--version"], site.folder).returncode, 2)
    run_as_user([*install, platform_package], site.folder).check_returncode()
    if not site.is_for_registry:
        run_as_user(["npm", "ci", *options, "--ignore-scripts", "--no-audit"], site.folder).check_returncode()
    expect_notices(site.folder / "node_modules" / "@mutjury")
    yield npx


def npm_pack(site: InstallSite, name: str, files: list[Path], fields: dict[str, object]) -> Path:
    stem = name.removeprefix("@").replace("/", "-")
    folder = site.folder / "packed" / stem
    folder.mkdir(parents=True)
    for file in [*files, *ROOT.glob("LICENSE-*")]:
        shutil.copy(file, folder)
    shared = {key: PACKAGE[key] for key in ("version", "description", "license", "keywords")}
    (folder / "package.json").write_text(json.dumps({"name": name, **shared, **fields}, indent=2))
    build("npm", "pack", "--silent", "--pack-destination", OUTPUT, folder=folder)
    return OUTPUT / f"{stem}-{VERSION}.tgz"


def judge_shop(mutjury: Command, folder: Path, shop: Path) -> None:
    expect("the version", run_as_user([*mutjury, "--version"], folder).stdout.strip(), f"mutjury {VERSION}")
    report: Command = [*mutjury, "-C", shop, "report", "--base", "main", "--format", "json"]
    for options, code in [("--threshold=70", 0), ("--threshold=80", 1), ("--engine-exit=9", 3)]:
        outcome = run_as_user([*report, options], folder)
        expect(f"the exit code with {options}", outcome.returncode, code)
        result = json.loads(outcome.stdout)
        expect("the shop's score", (result["detected"], result["valid"]), (135, 189))


def make_change(project: Path) -> None:
    """Creates a Python project with cosmic-ray, and an uncommitted function that `check` is to judge."""
    scripts = make_venv(project / ".venv")
    build(scripts / "pip", "install", "--quiet", *ENGINE)
    settings = '[cosmic-ray]\nmodule-path = "age.py"\ntest-command = "python -m pytest"\n'
    (project / "cosmic-ray.toml").write_text(settings)
    (project / ".gitignore").write_text(".venv\n")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in [["init", "--initial-branch=main"], ["add", "."], [*identity, "commit", "--message=Start"]]:
        subprocess.run(["git", *arguments], cwd=project, check=True, stdout=subprocess.DEVNULL)
    (project / "age.py").write_text("def is_adult(age):\n    return age >= 18\n")


def check_change(mutjury: Command, folder: Path, project: Path) -> None:
    """A test that misses the boundary must fail the check, and one that has it must pass."""
    check: Command = [*mutjury, "-C", project, "check", "--base=main", "--max-survivors=0", "--format=json"]
    for ages, wanted in [([30], (1, "fail")), ([17, 18, 30], (0, "pass"))]:
        assertions = [f"    assert is_adult({age}) is {age >= 18}\n" for age in ages]
        (project / "test_age.py").write_text("".join(["from age import is_adult\n", "def test_age():\n", *assertions]))
        outcome = run_as_user(check, folder)
        expect(f"the outcome with tests of {ages}", (outcome.returncode, json.loads(outcome.stdout)["verdict"]), wanted)


def expect_notices(installed: Path) -> None:
    has_bundled = ["libgit2/COPYING" in file.read_text(encoding="utf-8") for file in installed.rglob(NOTICES.name)]
    expect(f"whether each {NOTICES.name} in {installed} covers libgit2", has_bundled, [True])


def build(*command: str | Path, folder: Path = ROOT) -> None:
    subprocess.run(with_full_path(list(command)), cwd=folder, check=True)


def run_as_user(command: Command, folder: Path) -> subprocess.CompletedProcess[str]:
    """Runs a command with Rust removed from PATH, as on a user's machine, and captures its output."""
    path = os.pathsep.join(entry for entry in os.get_exec_path() if not shutil.which("rustc", path=entry))
    variables = {**os.environ, "PATH": path}
    return subprocess.run(with_full_path(command), cwd=folder, env=variables, stdout=subprocess.PIPE, encoding="utf-8")


def with_full_path(command: Command) -> Command:
    """Replaces the program's name with its full path, because Windows does not find npm.cmd by the name npm."""
    return [shutil.which(str(command[0])) or command[0], *command[1:]]


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"error: {what} is {found}, not {wanted}")


# Each method builds and installs a package, and yields the commands that start the installed mutjury.
METHODS: dict[str, Callable[[InstallSite], Iterator[Command]]] = {
    method.__name__: method for method in (archive, wheel, npm, crate, git)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=METHODS, help="test only this method (repeatable)")
    parser.add_argument("--profile", default="release", help="the Cargo profile")
    parser.add_argument("--for-registry", action="store_true", help="have the npm launcher name every platform")
    options = parser.parse_args()
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir(parents=True)
    NOTICES.write_text(notices(ROOT), encoding="utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shop = Path(scratch, "shop")
        build("bash", "examples/shop/make-repo", shop.as_posix())
        project = Path(scratch, "project")
        make_change(project)
        os.environ["MUTJURY_CACHE_DIR"] = str(Path(scratch, "cache"))
        for name in options.only or METHODS:
            site = InstallSite(Path(scratch, name), options.profile, options.for_registry)
            site.folder.mkdir()
            for mutjury in METHODS[name](site):
                judge_shop(mutjury, site.folder, shop)
                check_change(mutjury, site.folder, project)
                print(f"ok: {name}: {Path(mutjury[0]).name} judged the shop and checked a change", flush=True)


if __name__ == "__main__":
    main()
