"""Differentiable shapes on any Vulkan device.

    import isograd
    scene = isograd.load("ball.toml")
    scene["objects.ball.shape.radius"] = 0.6
    scene.render(samples=256).save("ball.png")

`isograd.torch` makes pictures and distances part of a PyTorch graph. docs/python.md is the manual.
"""

from . import _core
from ._core import (
    CheckFinding,
    CheckResult,
    Device,
    Field,
    FitResult,
    HeldOutView,
    RenderStatistics,
    Snapshot,
    Type,
)
from ._engine import Engine, devices
from ._errors import DeviceError, Error, InputError, IsogradWarning, PathError
from ._files import check, merge, paint, render_files, types
from ._mesh import Mesh, read_mesh
from ._picture import Picture, read_picture, write_picture
from ._progress import Progress
from ._reconstruct import Reconstruction, reconstruct
from ._scene import Scene, load

__version__ = _core.version()

__all__ = [
    "CheckFinding",
    "CheckResult",
    "Device",
    "DeviceError",
    "Engine",
    "Error",
    "Field",
    "FitResult",
    "HeldOutView",
    "InputError",
    "IsogradWarning",
    "Mesh",
    "PathError",
    "Picture",
    "Progress",
    "Reconstruction",
    "RenderStatistics",
    "Scene",
    "Snapshot",
    "Type",
    "check",
    "devices",
    "load",
    "merge",
    "paint",
    "read_mesh",
    "read_picture",
    "reconstruct",
    "render_files",
    "types",
    "write_picture",
]
