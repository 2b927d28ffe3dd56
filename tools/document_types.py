"""Writes docs/types.md from the doc comments and attributes of the Slang library, by way of `isograd list --json`."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/types.md"
PICTURES = ROOT / "docs/images/types"
EXAMPLES = tomllib.loads((ROOT / "tools/type_examples.toml").read_text())

SECTIONS = ("shape", "operator", "profile", "material", "texture", "light", "environment", "camera")
SOLIDS = ("shape", "profile")
NO_LIMIT = 1e9
# Types that share a scene share its kernels, which take far longer to compile than to run.
TYPES_PER_SCENE = 12
SPACING = 40

INTRODUCTION = """\
<!-- Written by tools/document_types.py. Edit the doc comments of the Slang sources instead. -->

# Types

Every built-in type, as `isograd list TYPE` shows it. In a [scene](scenes.md), a table with `type = "X"` is an `X`, and
fields that are left out keep their defaults. The usual values guide sliders and `isograd check`; only a value outside
the limits is an error. Shapes sit at the origin, and angles are in degrees.

In Slang, each is a struct of the same name with the same fields. An operator is generic in its operands, and one over
`parts` is the struct that ends in `Of`:

```slang
let ring : Torus = { 0.5, 0.1 };
let lid : SmoothUnion<Torus, Cylinder> = { ring, { 0.5, 0.05 }, 0.1 };
UnionOf<PartArray<Capsule, 3>> tripod;
```
"""

STAGE = """\
render = { size = [128, 128], samples = 4 }
environment = { type = "GradientSky", top = [0.55, 0.6, 0.7], bottom = 0.8 }
lights.key = { type = "SunLight", direction = [-0.3, 0.8, 0.6], irradiance = 2.2 }
materials.clay = { type = "Diffuse", color = [0.75, 0.25, 0.08] }
"""

Type = dict[str, Any]


def section_of(type_: Type) -> str:
    has_operands = any(field["required"] for field in type_["fields"])
    return "operator" if type_["kind"] == "shape" and has_operands else str(type_["kind"])


def example_of(type_: Type) -> str:
    """The TOML value that the type's picture shows."""
    fields = EXAMPLES["fields"].get(type_["struct"])
    if fields is None:
        return f'{{ type = "{type_["name"]}" }}'
    fields = re.sub(r"\b[A-Z]{4,}\b", lambda word: EXAMPLES["operands"][word[0]], fields)
    return f'{{ type = "{type_["name"]}", {fields} }}'


def picture_of(type_: Type) -> Path:
    return PICTURES / f"{type_['struct']}.png"


def interval_text(interval: list[float] | None) -> str:
    if interval is None:
        return ""
    low, high = interval
    return f"at least {low:g}" if high >= NO_LIMIT else f"{low:g} to {high:g}"


def field_row(field: dict[str, Any]) -> str:
    default = "required" if field["required"] else f"`{json.dumps(field['default'])}`"
    if field["type"] == "tensor" and not field["required"]:
        default = "[its start](tensors.md)"
    cells = [f"`{field['name']}`", field["type"], default, interval_text(field["range"])]
    cells += [interval_text(field["limits"]), " ".join(field["doc"].split()).replace("|", "\\|")]
    return f"| {' | '.join(cells)} |"


def entry_of(type_: Type) -> list[str]:
    lines = [f"### {type_['struct']}", "", f"![{type_['struct']}](images/types/{picture_of(type_).name})", ""]
    lines += [type_["doc"], ""]
    if type_["fields"]:
        lines += ["| Field | Type | Default | Usual | Limits | Meaning |", "|---|---|---|---|---|---|"]
        lines += [*map(field_row, type_["fields"]), ""]
    if type_["struct"] in EXAMPLES["fields"]:
        lines += [f"Shown: `{example_of(type_)}`", ""]
    if type_["struct"] in EXAMPLES["cut"]:
        lines += ["The picture shows the part inside a box.", ""]
    return lines


def page_of(types: list[Type]) -> str:
    index = ["| Kind | Types |", "|---|---|"]
    body: list[str] = []
    for section in SECTIONS:
        members = [type_ for type_ in types if section_of(type_) == section]
        links = ", ".join(f"[{type_['struct']}](#{type_['struct'].lower()})" for type_ in members)
        index.append(f"| {section.capitalize()}s | {links} |")
        body += [f"## {section.capitalize()}s", ""]
        for type_ in members:
            body += entry_of(type_)
    return "\n".join([INTRODUCTION, *index, "", *body])


def render(isograd: Path, scene: Path | str, type_: Type, settings: list[str]) -> None:
    command = [str(isograd), "render", str(scene), "-o", str(picture_of(type_))]
    for setting in settings:
        command += ["--set", setting]
    # The examples name pictures by their path from there.
    subprocess.run(command, check=True, cwd=ROOT / "examples")


def solid_of(type_: Type) -> str:
    solid = example_of(type_)
    if type_["kind"] == "profile":
        return f'{{ type = "Extrude", depth = 0.05, profile = {solid} }}'
    if type_["struct"] in EXAMPLES["cut"]:
        box = '{ type = "Box", size = [1.2, 1.2, 1.2] }'
        cut = f'{{ type = "Translate", offset = {EXAMPLES["cut"][type_["struct"]]}, shape = {box} }}'
        return f'{{ type = "Intersection", a = {solid}, b = {cut} }}'
    return solid


def draw_solids(isograd: Path, types: list[Type]) -> None:
    """Stands the solids in a row, and points the camera at each in turn."""
    objects = [
        f'objects.{type_["struct"]} = {{ shape = {solid_of(type_)}, '
        f'position = [{i * SPACING}, 0, 0], material = "clay" }}'
        for i, type_ in enumerate(types)
    ]
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "types.toml"
        Path(folder, "meshes").symlink_to(ROOT / "examples/meshes")
        scene.write_text(STAGE + "\n".join(objects))
        for i, type_ in enumerate(types):
            height = EXAMPLES["view"].get(type_["struct"], 2.3 if type_["struct"] in EXAMPLES["cut"] else 1.9)
            x, y, z = (0, 0, 6) if type_["kind"] == "profile" else (2.4, 2.6, 4.8)
            eye = [i * SPACING + x * height, y * height, z * height]
            camera = f"camera={{ position = {eye}, target = [{i * SPACING}, 0, 0], fov = 9.5 }}"
            render(isograd, scene, type_, [camera, 'render.integrator="preview"'])


def draw_on_stage(isograd: Path, type_: Type) -> None:
    """Path traces the default stage's ball with a material, a texture, a light or a camera."""
    example = example_of(type_)
    settings = {
        "material": [f"objects.subject.material={example}"],
        "texture": [f"objects.subject.material.color={example}"],
        "light": [f"lights.key={example}", "environment.top=0.05", "environment.bottom=0.05"],
        "environment": [f"environment={example}", "lights.key.irradiance=0"],
        "camera": ['objects.subject.shape={ type = "Box", size = [0.8, 0.8, 0.8] }'],
    }[type_["kind"]]
    if type_["struct"] in EXAMPLES["on"]:
        settings += [f"objects.subject.shape={EXAMPLES['on'][type_['struct']]}"]
    settings += ['objects.floor.material.color={ type = "Checker", even = 0.55, odd = 0.4, size = 0.4 }']
    settings += ['render={ size = [128, 128], integrator = "path", samples = 64, bounces = 5 }']
    render(isograd, type_["name"] if type_["kind"] == "camera" else "Sphere", type_, settings)


def draw_missing_pictures(isograd: Path, types: list[Type]) -> None:
    PICTURES.mkdir(parents=True, exist_ok=True)
    missing = [type_ for type_ in types if not picture_of(type_).exists()]
    solids = [type_ for type_ in missing if type_["kind"] in SOLIDS]
    for first in range(0, len(solids), TYPES_PER_SCENE):
        draw_solids(isograd, solids[first : first + TYPES_PER_SCENE])
    for type_ in missing:
        if type_["kind"] not in SOLIDS:
            draw_on_stage(isograd, type_)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Delete a picture to have it drawn again.")
    parser.add_argument("isograd", type=Path, nargs="?", default=ROOT / "build/isograd")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is stale")
    arguments = parser.parse_args()
    isograd = arguments.isograd.resolve()
    listed = json.loads(subprocess.check_output([isograd, "list", "--json"]))["types"]
    types = sorted(listed, key=lambda type_: str(type_["struct"]))

    if not arguments.check:
        PAGE.write_text(page_of(types), encoding="utf-8")
        draw_missing_pictures(isograd, types)
    elif PAGE.read_text(encoding="utf-8") != page_of(types) or not all(picture_of(t).exists() for t in types):
        print("docs/types.md is stale; run: python3 tools/document_types.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
