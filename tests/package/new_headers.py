"""Compiles the files that use Vulkan or Dear ImGui against conda-forge's newer headers: new_headers.py BUILD_FOLDER"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

PACKAGES = ["libvulkan-headers=1.4.341", "imgui=1.92"]
TARGETS = ["isograd_gpu", "isograd_viewer", "failing_layer"]


def compiles(entry: dict[str, str], headers: Path) -> bool:
    compiler, *words = shlex.split(entry["command"])
    command = [compiler, "-isystem", str(headers), *words, "-fsyntax-only"]
    return subprocess.run(command, cwd=entry["directory"], check=False).returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    prefix = build / "new-headers"
    if not (prefix / "include" / "imgui.h").exists():
        install = ["micromamba", "create", "--yes", "--no-deps", "--prefix", str(prefix), "--channel", "conda-forge"]
        subprocess.run([*install, *PACKAGES], check=True)

    entries = json.loads((build / "compile_commands.json").read_text())
    chosen = [entry for entry in entries if any(f"/{target}.dir/" in entry["command"] for target in TARGETS)]
    failed = [entry["file"] for entry in chosen if not compiles(entry, prefix / "include")]
    print(*failed, f"{len(chosen)} files, of which {len(failed)} failed", sep="\n")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
