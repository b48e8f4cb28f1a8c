#!/usr/bin/env python3
"""Makes each package for this machine, installs it in a clean folder, and has it judge the shop. Publishes nothing.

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
# Beside our own licences, where the wheel and the npm packages find it.
NOTICES = ROOT / "LICENSE-THIRD-PARTY"
PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
VERSION = PACKAGE["version"]
PYTHON_TOOLS = ["maturin==1.17.0", "uv==0.13.15"]
# As Node names those of .github/workflows/release.yml.
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64"]
PROGRAM, SCRIPTS = ("mutjury.exe", "Scripts") if os.name == "nt" else ("mutjury", "bin")

Command = list[str | Path]


@dataclass
class Site:
    """An empty folder outside the checkout, and how to build."""

    folder: Path
    profile: str
    is_for_registry: bool


def crate(site: Site) -> Iterator[Command]:
    build("cargo", "package", "--locked", "--no-verify")
    archive = shutil.copy(TARGET / "package" / f"mutjury-{VERSION}.crate", OUTPUT)
    with tarfile.open(archive) as files:
        files.extractall(site.folder, filter="data")
    yield cargo_install(site, "--path", site.folder / f"mutjury-{VERSION}")


def git(site: Site) -> Iterator[Command]:
    yield cargo_install(site, "--git", ROOT.as_uri(), "mutjury")


def cargo_install(site: Site, *source: str | Path) -> Command:
    options = ["--locked", "--profile", site.profile]
    # The shared build folder only spares compiling the dependencies again.
    build("cargo", "install", *options, "--target-dir", TARGET, "--root", site.folder, *source, folder=site.folder)
    return [site.folder / "bin" / PROGRAM]


def wheel(site: Site) -> Iterator[Command]:
    tools, user = (environment(site.folder / name) for name in ("tools", "user"))
    build(tools / "pip", "install", "--quiet", *PYTHON_TOOLS)
    build(tools / "maturin", "build", "--profile", site.profile, "--out", OUTPUT)
    (file,) = OUTPUT.glob("*.whl")
    use([user / "pip", "install", "--quiet", "--no-index", file], site.folder).check_returncode()
    expect_notices(user.parent)
    yield [user / PROGRAM]
    yield [tools / "uvx", "--offline", "--cache-dir", site.folder / "cache", "--from", file, "mutjury"]


def environment(folder: Path) -> Path:
    build(sys.executable, "-m", "venv", folder)
    return folder / SCRIPTS


def npm(site: Site) -> Iterator[Command]:
    build("cargo", "build", "--locked", "--profile", site.profile)
    program = TARGET / ("debug" if site.profile == "dev" else site.profile) / PROGRAM
    system, processor = use(["node", "--print", "process.platform + ' ' + process.arch"], ROOT).stdout.split()
    platform = {"os": [system], "cpu": [processor]} | ({"libc": ["glibc"]} if system == "linux" else {})
    holder = npm_pack(site, f"@mutjury/{system}-{processor}", [program], {**platform, "preferUnplugged": True})
    # `npm ci` refuses a package that names others which it cannot find, even optional ones.
    holders = {
        f"@mutjury/{name}": VERSION for name in (PLATFORMS if site.is_for_registry else [f"{system}-{processor}"])
    }
    files = [ROOT / "packaging" / "launcher.js", ROOT / "README.md"]
    launcher = npm_pack(site, "mutjury", files, {"bin": "launcher.js", "optionalDependencies": holders})

    (site.folder / "package.json").write_text("{}")
    options: Command = ["--offline", "--cache", site.folder / "cache"]
    npx: Command = ["npx", *options, "mutjury"]
    install: Command = ["npm", "install", *options, "--ignore-scripts", "--no-audit"]
    use([*install, launcher], site.folder).check_returncode()
    expect("the launcher's exit code without the program", use([*npx, "--version"], site.folder).returncode, 2)
    use([*install, holder], site.folder).check_returncode()
    expect_notices(site.folder / "node_modules" / "@mutjury")
    yield npx


def npm_pack(site: Site, name: str, files: list[Path], fields: dict[str, object]) -> Path:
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
    expect("the version", use([*mutjury, "--version"], folder).stdout.strip(), f"mutjury {VERSION}")
    report: Command = [*mutjury, "-C", shop, "report", "--base", "main", "--format", "json"]
    for options, code in [("--threshold=70", 0), ("--threshold=80", 1), ("--engine-exit=9", 3)]:
        outcome = use([*report, options], folder)
        expect(f"the exit code with {options}", outcome.returncode, code)
        result = json.loads(outcome.stdout)
        expect("the shop's score", (result["detected"], result["valid"]), (135, 189))


def expect_notices(installed: Path) -> None:
    has_bundled = ["libgit2/COPYING" in file.read_text(encoding="utf-8") for file in installed.rglob(NOTICES.name)]
    expect(f"whether each {NOTICES.name} in {installed} covers libgit2", has_bundled, [True])


def build(*command: str | Path, folder: Path = ROOT) -> None:
    subprocess.run(located(list(command)), cwd=folder, check=True)


def use(command: Command, folder: Path) -> subprocess.CompletedProcess[str]:
    """Runs as for someone who has no Rust."""
    path = os.pathsep.join(entry for entry in os.get_exec_path() if not shutil.which("rustc", path=entry))
    variables = {**os.environ, "PATH": path}
    return subprocess.run(located(command), cwd=folder, env=variables, stdout=subprocess.PIPE, encoding="utf-8")


def located(command: Command) -> Command:
    """Windows does not find npm.cmd by the name npm."""
    return [shutil.which(str(command[0])) or command[0], *command[1:]]


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"error: {what} is {found}, not {wanted}")


WAYS: dict[str, Callable[[Site], Iterator[Command]]] = {way.__name__: way for way in (wheel, npm, crate, git)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=WAYS, help="only this way of installing (repeatable)")
    parser.add_argument("--profile", default="release", help="the Cargo profile")
    parser.add_argument("--for-registry", action="store_true", help="have the npm launcher name every platform")
    options = parser.parse_args()
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir(parents=True)
    NOTICES.write_text(notices(ROOT), encoding="utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shop = Path(scratch, "shop")
        build("bash", "examples/shop/make-repo", shop.as_posix())
        for name in options.only or WAYS:
            site = Site(Path(scratch, name), options.profile, options.for_registry)
            site.folder.mkdir()
            for mutjury in WAYS[name](site):
                judge_shop(mutjury, site.folder, shop)
                print(f"ok: {name}: {Path(mutjury[0]).name} judged the shop", flush=True)


if __name__ == "__main__":
    main()
