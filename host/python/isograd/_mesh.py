"""Triangle meshes."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, as_points
from ._engine import StrPath


@dataclass(eq=False)
class Mesh:
    """A closed mesh in world space.

    Attributes:
        vertices: n x 3.
        triangles: m x 3 indices, counter-clockwise as seen from outside.
        normals: One for each vertex, if they were asked for.
        objects: The names of those that were meshed.
    """

    vertices: Floats = field(repr=False)
    triangles: NDArray[np.uint32] = field(repr=False)
    normals: Floats | None = field(repr=False)
    volume: float
    area: float
    cell_size: float
    objects: list[str]

    def save(self, file: StrPath) -> None:
        """Writes STL, OBJ, PLY or GLB, as the extension says."""
        normals = as_points(np.empty((0, 3)) if self.normals is None else self.normals)
        _core.write_mesh(file, as_points(self.vertices), normals, np.ascontiguousarray(self.triangles, np.uint32))


def mesh_of(made: _core.MeshResult) -> Mesh:
    normals = made.take_normals()
    figures = made.volume, made.area, made.cell_size, made.objects
    return Mesh(made.take_vertices(), made.take_triangles(), normals if len(normals) else None, *figures)
