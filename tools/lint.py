"""Runs clang-format, shellcheck and clang-tidy for `./dev lint`.

clang-tidy reads the build's unity files, so a header is parsed once for eight sources. A file that
passed is not checked again until its command, the checks or anything it includes has changed.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vitrine-lint"
TIDY = [
    "clang-tidy-16",
    "--quiet",
    f"--config-file={ROOT / '.clang-tidy'}",
    # The commands may be written for g++.
    "--extra-arg=-Wno-unknown-warning-option",
    "--extra-arg=-Wno-ignored-optimization-argument",
    "--extra-arg=-Wno-unused-command-line-argument",
]
GCC_ONLY = ["-femit-class-debug-always"]


@dataclass(frozen=True)
class Unit:
    """One compiler call of the build."""

    target: str
    file: str
    directory: str
    command: tuple[str, ...]  # Without its output file.


def read_units(build_dir: Path) -> list[Unit]:
    units = {}
    for entry in json.loads((build_dir / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        at = words.index("-o")
        target = re.search(r"CMakeFiles/([^/]+)\.dir/", words[at + 1])[1]
        if "_autogen/" not in entry["file"]:
            command = tuple(words[:at] + words[at + 2 :])
            units[target, entry["file"]] = Unit(target, entry["file"], entry["directory"], command)
    return list(units.values())


def generate_sources(build_dir: Path) -> None:
    """Makes what the build would write before compiling, since a bare checkout has none of it."""
    listing = subprocess.check_output(["ninja", "-C", build_dir, "-t", "targets", "all"], text=True)
    generated = re.findall(r"^([^/].*\.(?:inc|cpp|hpp)): CUSTOM_COMMAND$", listing, re.MULTILINE)
    if generated:
        subprocess.run(["cmake", "--build", build_dir, "--target", *generated], check=True)


def portable_digest(data: bytes) -> bytes:
    """The same in every clone, wherever it lies."""
    return hashlib.sha256(data.replace(bytes(ROOT), b"")).digest()


@functools.cache
def file_digest(path: Path) -> bytes:
    return portable_digest(path.read_bytes())


def cache_entry(unit: Unit, tidy_version: bytes) -> Path | None:
    rule = subprocess.run([*unit.command, "-M"], cwd=unit.directory, capture_output=True, text=True)
    if rule.returncode != 0:
        return None
    includes = shlex.split(rule.stdout.replace("\\\n", " "))[1:]
    key = hashlib.sha256(tidy_version + file_digest(ROOT / ".clang-tidy"))
    key.update(portable_digest(" ".join([*TIDY, *unit.command]).encode()))
    for include in includes:
        key.update(file_digest(Path(unit.directory, include)))
    return CACHE / key.hexdigest()


def tidy(unit: Unit, tidy_version: bytes) -> bool:
    entry = cache_entry(unit, tidy_version)
    if entry and entry.exists():
        return True
    flags = [word for word in unit.command[1:] if word not in {unit.file, "-c", *GCC_ONLY}]
    call = [*TIDY, unit.file, "--", *flags]
    result = subprocess.run(call, cwd=unit.directory, capture_output=True, text=True)
    passed = result.returncode == 0
    verdict = "ok" if passed else f"failed\n{result.stdout}{result.stderr}"
    print(f"clang-tidy {unit.target} {Path(unit.file).name}: {verdict}", flush=True)
    if passed and entry:
        entry.touch()
    return passed


def check_files(command: list[str], *patterns: str) -> bool:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    files = [name for name in names if (ROOT / name).is_file()]
    passed = subprocess.run([*command, *files], cwd=ROOT).returncode == 0
    print(f"{command[0]}: {len(files)} files, {'ok' if passed else 'failed'}", flush=True)
    return passed


def select(units: list[Unit], names: list[str]) -> list[Unit]:
    """The units of the named targets. A module may go without its "vitrine_"."""
    known = {unit.target for unit in units}
    wanted = {name if name in known else f"vitrine_{name}" for name in names}
    for name in names:
        if name not in known and f"vitrine_{name}" not in known:
            print(f"lint: no target '{name}'; there are: {' '.join(sorted(known))}", file=sys.stderr)
            sys.exit(2)
    return [unit for unit in units if not names or unit.target in wanted]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--build-dir", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("targets", nargs="*")
    options = parser.parse_args()

    # Brings the list of compiler calls up to date with the CMake files.
    refresh = ["cmake", "--build", options.build_dir, "--target", "build.ninja"]
    subprocess.run(refresh, check=True, stdout=subprocess.DEVNULL)
    units = select(read_units(options.build_dir), options.targets)
    generate_sources(options.build_dir)

    results = [
        check_files(["clang-format-16", "--dry-run", "--Werror"], "*.cpp", "*.hpp", "*.h"),
        check_files(["shellcheck", "--external-sources"], "dev", ".ci/run", "*.sh"),
    ]
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY[0], "--version"])
    with ThreadPoolExecutor(options.jobs) as pool:
        tidied = list(pool.map(lambda unit: tidy(unit, version), units))
    print(f"clang-tidy: {len(tidied)} files, {tidied.count(False)} failed")
    return 0 if all(results + tidied) else 1


if __name__ == "__main__":
    sys.exit(main())
