"""Runs clang-format, clang-tidy, ruff and, outside tests, mypy on the files given or all. `./dev lint` calls it."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import venv
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = BUILD / "lint" / "passed"
VENV = BUILD / "lint" / "venv"


def run(*command: str | Path) -> bool:
    """Runs a checker, and shows what it says only if it fails."""
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def sources_of(entry: dict[str, str]) -> set[Path]:
    """What one compile command covers: a file, or all that a unity build's file includes."""
    file = Path(entry["file"])
    names = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return {Path(name).resolve() for name in names}


def fingerprint(entry: dict[str, str]) -> str:
    """A hash of all in the project that clang-tidy's verdict on one source file depends on."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-MM"], cwd=entry["directory"], capture_output=True, text=True, check=False).stdout
    included = [Path(entry["directory"], name.replace("\\ ", " ")) for name in re.findall(r"(?:\\ |[^\s\\])+", rule)]

    digest = hashlib.sha256(entry["command"].encode())
    for file in [ROOT / ".clang-tidy", Path(entry["file"]), *included]:
        digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()


def tidy(entry: dict[str, str]) -> bool:
    """Runs clang-tidy, unless these very sources have passed before."""
    mark = PASSED / fingerprint(entry)
    if not mark.exists() and run("clang-tidy", "--quiet", "-p", BUILD, entry["file"]):
        mark.touch()
    return mark.exists()


def has_distinct_types() -> bool:
    """Two types of one name link without a word, and then share each other's destructors."""
    definition = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)? (?:: .*)?\{", re.MULTILINE)
    homes = defaultdict(list)
    for header in sorted([*ROOT.glob("host/**/*.h"), *ROOT.glob("include/**/*.h")]):
        for name in definition.findall(header.read_text()):
            homes[name].append(str(header.relative_to(ROOT)))
    clashes = {name: headers for name, headers in homes.items() if len(headers) > 1}
    for name, headers in clashes.items():
        print(f"{name} is defined in {' and in '.join(headers)}", flush=True)
    return not clashes


def lint_cpp(files: list[Path]) -> bool:
    is_formatted = run("clang-format", "--dry-run", "--Werror", *files)
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in commands if sources_of(entry).intersection(files)}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(tidy, entries.values()))
    return has_distinct_types() and is_formatted and all(verdicts)


def lint_python(files: list[Path]) -> bool:
    tools = VENV / "bin"
    if not (tools / "pip").exists():
        venv.create(VENV, with_pip=True)
    if not run(tools / "pip", "install", "--requirement", ROOT / "third_party" / "lint-requirements.txt"):
        return False
    verdicts = [run(tools / "ruff", "format", "--diff", *files), run(tools / "ruff", "check", *files)]
    typed = [file for file in files if not file.is_relative_to(ROOT / "tests")]
    return (not typed or run(tools / "mypy", *typed)) and all(verdicts)


def main() -> int:
    files = [Path(name).resolve(strict=True) for name in sys.argv[1:]] or project_files()
    cpp = [file for file in files if file.suffix in (".h", ".cpp")]
    python = [file for file in files if file.suffix == ".py"]
    verdicts = [not python or lint_python(python), not cpp or lint_cpp(cpp)]
    print(f"lint: {len(cpp)} C++ and {len(python)} Python files: {'passed' if all(verdicts) else 'FAILED'}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
