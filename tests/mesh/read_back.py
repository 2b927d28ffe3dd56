"""Has isograd mesh every built-in shape and showpiece, and judges the files with trimesh.

usage: read_back.py ISOGRAD EXAMPLES_FOLDER
"""

import itertools
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

FORMATS = ("stl", "obj", "ply", "glb")
SHOWPIECES = {"Gear": "gear.slang", "Octopus": "octopus.slang", "Sponge": "sponge.slang"}

MEASURED_OBJECTS = """
objects.ring.shape = { type = "Torus", major = 1, minor = 0.25 }
objects.brick = { shape = { type = "Box", size = [1, 0.6, 0.8] }, rotation = [20, 35, 50], position = [1, 2, 3] }
"""


class Workshop:
    """One scene with an object for each shape, so that its kernels are compiled once."""

    def __init__(self, isograd: Path, examples: Path, folder: Path) -> None:
        self.isograd = isograd
        self.folder = folder
        self.failures: list[str] = []
        types = json.loads(subprocess.check_output([isograd, "list", "--json"]))["types"]
        built_in = [t for t in types if t["kind"] == "shape" and not any(f["required"] for f in t["fields"])]
        self.shapes: list[str] = [t["name"] for t in built_in] + list(SHOWPIECES)
        lines = [f"modules = {json.dumps([str(examples / file) for file in SHOWPIECES.values()], ensure_ascii=False)}"]
        lines += [f'objects.{name}.shape.type = "{name}"' for name in self.shapes]
        (folder / "all.toml").write_text("\n".join(lines) + MEASURED_OBJECTS)

    def expect(self, holds: bool, claim: str) -> None:
        if not holds:
            self.failures.append(claim)

    def mesh(self, name: str, extension: str, resolution: int) -> tuple[Any, dict[str, Any]]:
        """Returns the mesh as trimesh reads it and isograd's summary, having checked that it is a solid."""
        path = self.folder / f"{name}.{extension}"
        command = [str(self.isograd), "mesh", str(self.folder / "all.toml"), "-o", str(path), "--json"]
        command += ["--object", name, "--resolution", str(resolution)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if "endless" in run.stderr:
            run = subprocess.run([*command, "--bounds", "0.5"], capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise RuntimeError(run.stderr)
        summary = json.loads(run.stdout)
        mesh = trimesh.load_mesh(path)
        self.expect(mesh.is_watertight, f"{path.name} is closed")
        self.expect(mesh.is_winding_consistent, f"{path.name} is consistently oriented")
        self.expect(len(mesh.vertices) == summary["vertices"], f"{path.name} has no vertices that merge")
        self.expect(mesh.volume > 0, f"{path.name} faces outwards")
        self.expect(math.isclose(mesh.volume, summary["volume"], rel_tol=1e-4), f"{path.name} has the stated volume")
        print(f"{path.name:24} {len(mesh.faces):8} triangles", flush=True)
        return mesh, summary


def check_measurements(workshop: Workshop, extension: str) -> None:
    ring, _ = workshop.mesh("ring", extension, 128)
    volume_error = abs(ring.volume / (2 * math.pi**2 * 0.25**2) - 1)
    workshop.expect(volume_error < 0.002 and ring.euler_number == 0, f"ring.{extension} is the torus")

    brick, summary = workshop.mesh("brick", extension, 128)
    rotation = trimesh.transformations.euler_matrix(*np.radians([20, 35, 50]), "sxyz")[:3, :3]
    corners = np.array(list(itertools.product([-0.5, 0.5], [-0.3, 0.3], [-0.4, 0.4]))) @ rotation.T + [1, 2, 3]
    corner_error = max(np.linalg.norm(brick.vertices - c, axis=1).min() for c in corners) / summary["cell_size"]
    workshop.expect(corner_error < 0.1, f"brick.{extension} keeps its corners")
    print(f"{extension}: the volume is off by {volume_error:.4%}, and the corners by {corner_error:.4f} cells")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), Path(folder))
        for name, extension in zip(workshop.shapes, itertools.cycle(FORMATS)):
            workshop.mesh(name, extension, 64)
        for extension in FORMATS:
            check_measurements(workshop, extension)
    for claim in workshop.failures:
        print(f"FAILED: {claim}")
    return 1 if workshop.failures else 0


if __name__ == "__main__":
    sys.exit(main())
