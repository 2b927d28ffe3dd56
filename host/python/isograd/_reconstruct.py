"""From posed photographs to a coloured mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _core
from ._engine import Engine, StrPath, native_engine
from ._mesh import Mesh, mesh_of
from ._progress import Observer, ProgressOption


@dataclass(eq=False)
class Reconstruction:
    """What `reconstruct` has made.

    Attributes:
        fit: Its `held_out` has the PSNR of the views that were not fitted.
        scene: The fitted scene's file, for `load`.
        report: An HTML file.
    """

    mesh: Mesh
    fit: _core.FitResult
    scene: Path
    report: Path


def reconstruct(
    dataset: StrPath,
    output: StrPath,
    *,
    resolution: int | None = None,
    bounds: tuple[Sequence[float], Sequence[float]] | None = None,
    steps: int | None = None,
    resume: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Reconstruction:
    """Does what `isograd reconstruct` does, with its options. Ctrl-C keeps a checkpoint, for `resume`."""
    box = None if bounds is None else _core.BoundingBox(*bounds)
    options = _core.ReconstructOptions(output, resolution, box, steps, resume)
    with Observer(progress) as observer:
        made = _core.reconstruct(native_engine(engine), dataset, options, observer)
    file = Path(output)
    return Reconstruction(mesh_of(made.mesh), made.fit, file.with_suffix(".toml"), file.with_suffix(".html"))
