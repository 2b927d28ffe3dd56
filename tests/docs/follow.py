"""Checks the manual's links, and runs its snippets and the `isograd` lines of its `sh` blocks: follow.py PROGRAM

The tutorial and the snippets of scenes.md and materials.md have tests of their own. Pictures are made tiny and fits
short, so this shows that commands work, no more.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SHORTER = {
    "render": {"--size": "24x16"},
    "grad": {"--size": "24x16", "--samples": "1"},
    "shader": {"--size": "24x16"},
    "fit": {"--set": "fit.steps=1"},
}


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: the link to {name}#{anchor} leads nowhere")
    return broken


def commands(page: Path) -> list[list[str]]:
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    words = [shlex.split(line, comments=True) for line in lines]
    return [line[1:] for line in words if line and Path(line[0]).name == "isograd" and line[1] != "view"]


def failed_commands(page: Path, program: str) -> list[str]:
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        # What the pages call the reader's own files.
        Path(folder, "scene.toml").write_text(blocks(ROOT / "docs" / "scenes.md", "toml")[0])
        Path(folder, "shapes.slang").write_text(blocks(ROOT / "README.md", "slang")[0])
        for words in commands(page):
            extra = [word for pair in SHORTER.get(words[0], {}).items() if pair[0] not in words for word in pair]
            result = subprocess.run([program, *words, *extra], cwd=folder, capture_output=True, text=True, check=False)
            # A fit of one step does not match.
            if result.returncode not in ((0, 1) if words[0] == "fit" else (0,)):
                said = result.stdout + result.stderr
                failed.append(f"{page.name}: isograd {shlex.join(words)} ended with {result.returncode}\n{said}")
    return failed


def failed_snippets(program: str) -> list[str]:
    """Runs the Slang of two pages in a shader, and holds the C++ against the example that the package tests build."""
    library, types = ROOT / "docs" / "library.md", ROOT / "docs" / "types.md"
    shader = f"""{blocks(library, "slang")[0]}
        RWTexture2D<float4> result;
        [shader("compute")] [numthreads(1, 1, 1)]
        void paint()
        {{
            {blocks(types, "slang")[0]}
            result[uint2(0)] = float4(blobNormal(float3(1)), lid.dist(float3(1)));
        }}"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "snippets.slang").write_text(shader)
        command = [program, "shader", "snippets.slang", "--size", "1x1"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    failed = [f"the Slang of library.md and types.md:\n{result.stderr}"] if result.returncode != 0 else []

    example = (ROOT / "examples" / "cpp" / "gradient.cpp").read_text()
    lines = blocks(library, "cpp")[0].splitlines()
    return failed + [f"library.md: gradient.cpp does not say: {line}" for line in lines if line.strip() not in example]


def main() -> int:
    pages = [page for page in PAGES if page.name != "tutorial.md"]
    count = sum(len(commands(page)) for page in pages)
    faults = [fault for page in PAGES for fault in broken_links(page)]
    faults += [fault for page in pages for fault in failed_commands(page, sys.argv[1])]
    faults += failed_snippets(sys.argv[1])
    print(*faults, f"{count} commands, {len(faults)} faults", sep="\n")
    return 1 if faults or count == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
