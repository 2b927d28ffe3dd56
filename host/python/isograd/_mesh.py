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
        colors: Linear, from 0 to 1, for each vertex of a reconstruction.
    """

    vertices: Floats = field(repr=False)
    triangles: NDArray[np.uint32] = field(repr=False)
    normals: Floats | None = field(repr=False)
    volume: float
    area: float
    cell_size: float
    objects: list[str]
    colors: Floats | None = field(default=None, repr=False)

    def save(self, file: StrPath) -> None:
        """Writes STL, OBJ, PLY or GLB, as the extension says."""
        normals, colors = (
            as_points(np.empty((0, 3)) if rows is None else rows) for rows in (self.normals, self.colors)
        )
        triangles = np.ascontiguousarray(self.triangles, np.uint32)
        _core.write_mesh(file, as_points(self.vertices), normals, triangles, colors)


def mesh_of(made: _core.MeshResult) -> Mesh:
    normals, colors = (rows if len(rows) else None for rows in (made.take_normals(), made.take_colors()))
    figures = made.volume, made.area, made.cell_size, made.objects
    return Mesh(made.take_vertices(), made.take_triangles(), normals, *figures, colors)
