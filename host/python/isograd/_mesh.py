"""Triangle meshes."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, as_floats
from ._engine import StrPath
from ._errors import InputError, choose


def _rows(values: ArrayLike | None, what: str, width: int = 3) -> Floats:
    array = as_floats([] if values is None else values, what)
    if array.size and (array.ndim != 2 or array.shape[1] != width):
        raise InputError(f"{what} must have the shape (n, {width}), not {array.shape}")
    return array.reshape(-1, width)


def _indices(values: ArrayLike | None) -> NDArray[np.uint32]:
    array = np.asarray([] if values is None else values)
    if array.size and (array.ndim != 2 or array.shape[1] != 3 or array.dtype.kind not in "iu"):
        raise InputError(f"the triangles must be integers of the shape (n, 3), not {array.dtype} of {array.shape}")
    if array.size and not 0 <= array.min() <= array.max() < 2**32:
        raise InputError(f"the triangles hold indices from {array.min()} to {array.max()}")
    return np.ascontiguousarray(array, np.uint32).reshape(-1, 3)


class Mesh:
    """Triangles, or without them a point cloud. It stands wherever a scene takes a mesh's file:

        scene["objects.scan.shape"] = {"type": "Mesh", "file": isograd.Mesh(vertices, triangles)}

    Attributes:
        vertices: n x 3.
        triangles: m x 3 indices, counter-clockwise as seen from outside.
        normals: n x 3, or None.
        colors: n x 3, linear and from 0 to 1; or None.
        coordinates: n x 2, from a picture's lower left corner to (1, 1) at its upper right; or None.
        cell_size: That of the grid from which `Scene.mesh` made it.
        objects: The names of those that it meshed.
    """

    __module__ = "isograd"

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        *,
        colors: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
    ) -> None:
        self.vertices = _rows(vertices, "the vertices")
        self.triangles = _indices(triangles)
        self.normals = None if normals is None else _rows(normals, "the normals")
        self.colors = None if colors is None else _rows(colors, "the colours")
        self.coordinates = None if coordinates is None else _rows(coordinates, "the coordinates", 2)
        self.cell_size = 0.0
        self.objects: list[str] = []

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.triangles)} triangles and {len(self.vertices)} vertices>"

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "_held"}

    @property
    def area(self) -> float:
        a, b, c = self._corners()
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)

    @property
    def volume(self) -> float:
        """That which a closed mesh holds."""
        a, b, c = self._corners()
        return float((a * np.cross(b, c)).sum() / 6)

    def save(self, file: StrPath, unit: Literal["um", "mm", "cm", "m", "inch", "ft"] = "mm") -> None:
        """Writes STL, OBJ, PLY, GLB or 3MF, as the extension says. Only 3MF has a `unit`."""
        _core.write_mesh(file, self._native(), choose(_core.LengthUnit, unit, "unit"))

    def _corners(self) -> NDArray[np.float64]:
        points = np.asarray(self.vertices, np.float64)
        return np.asarray((points - points[:1])[np.asarray(self.triangles).T])

    def _native(self) -> _core.TriangleMesh:
        return _core.TriangleMesh(
            _rows(self.vertices, "the vertices"),
            _rows(self.normals, "the normals"),
            _indices(self.triangles),
            _rows(self.colors, "the colours"),
            _rows(self.coordinates, "the coordinates", 2),
        )

    def _name_in_memory(self) -> str:
        """The arrays as they are now are held here, until a scene has taken them."""
        self._held = _core.MeshInMemory(self._native())
        return self._held.name()


def _taken(native: _core.TriangleMesh) -> Mesh:
    taken = native.take_normals(), native.take_colors(), native.take_coordinates()
    normals, colors, coordinates = (rows if len(rows) else None for rows in taken)
    return Mesh(native.take_vertices(), native.take_triangles(), normals, colors=colors, coordinates=coordinates)


def read_mesh(file: StrPath) -> Mesh:
    """Reads an OBJ, PLY, STL, glTF, GLB or XYZ file. All of a glTF file's nodes become one mesh."""
    return _taken(_core.read_mesh(file))


def mesh_of(made: _core.MeshResult) -> Mesh:
    mesh = _taken(made.mesh)
    mesh.cell_size, mesh.objects = made.cell_size, made.objects
    return mesh
