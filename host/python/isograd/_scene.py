"""Loading a scene, and all that can be done with one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._arrays import Floats, as_floats, as_pixels, as_points
from ._editing import EditableScene
from ._engine import Engine, StrPath, native_engine
from ._errors import InputError, choose
from ._mesh import Mesh, mesh_of
from ._options import AovName, DenoiseOption, IntegratorName, Size, Source
from ._picture import Display, Picture, shown_as
from ._progress import Observer, ProgressOption, warn

Gradient = dict[str, NDArray[np.float64]]


class Scene(EditableScene):
    """A scene on a device, from `isograd.load`. Its values are read and written by path:

        scene["objects.ball.shape.radius"] = 0.6
        scene["objects.ball.shape"] = {"type": "Box", "size": 0.8}

    The first call of each method compiles a kernel for the scene's types, which takes seconds and is kept on disk.
    Changing a number never compiles.

    `samples`, `seed`, `size` (width, height) and `integrator` replace those of the scene's `render` table for one call.
    `progress` is True for a bar, False for none, or a function that takes a `Progress`. By default, long work shows a
    bar in a terminal or a notebook.
    """

    __module__ = "isograd"

    def __repr__(self) -> str:
        return f"<Scene with {len(self.paths())} values>"

    @property
    def statistics(self) -> _core.RenderStatistics:
        """What the last picture or derivative cost."""
        with self._using() as native:
            return native.statistics()

    def render(
        self,
        *,
        samples: int | None = None,
        seed: int | None = None,
        size: Size | None = None,
        integrator: IntegratorName | None = None,
        aov: AovName | None = None,
        denoise: DenoiseOption = False,
        progress: ProgressOption = None,
    ) -> Picture:
        """Linear radiance, or what `aov` names. The same seed gives the same noise."""
        sampling = _options.sampling(samples, seed, size, integrator)
        options = _core.RenderOptions(sampling, _options.aov_of(aov), _options.denoiser_of(denoise))
        with self._working(progress) as observer:
            pixels = self._native.render(options, observer)
            self._warn()
            tone = self._native.tone_mapping()
        return shown_as(pixels, Display(tone.exposure, tone.curve.name, aov))

    def derivative(
        self,
        path: str,
        *,
        samples: int | None = None,
        seed: int | None = None,
        size: Size | None = None,
        term: Literal["all", "interior", "silhouette", "shadow"] = "all",
        differences: bool = False,
        step: float | None = None,
        progress: ProgressOption = None,
    ) -> Picture:
        """Forward mode: the derivative of each pixel of the path-traced picture, as all numbers at the path grow.

        With `differences`, it comes from two renders with one seed, `step` to either side.
        """
        sampling = _options.sampling(samples, seed, size, "path")
        options = _core.DerivativeOptions(sampling, choose(_core.DerivativeTerm, term, "term"), differences, step)
        with self._working(progress) as observer:
            pixels = self._native.derivative(path, options, observer)
            self._warn()
        return shown_as(pixels, Display(derivative_by=path))

    def gradient(
        self,
        paths: str | Iterable[str],
        weights: ArrayLike,
        *,
        samples: int | None = None,
        seed: int | None = None,
        size: Size | None = None,
        progress: ProgressOption = None,
    ) -> Gradient:
        """Reverse mode: the gradient of `(weights * picture).sum()` for the path-traced picture, by all paths at once.

        For a loss, the weights are its derivatives by the pixels. Render the picture that they come from with another
        seed, or its noise biases the result.
        """
        sampling = _options.sampling(samples, seed, size, "path")
        with self._working(progress) as observer:
            found = self._native.gradient(_listed(paths), as_pixels(weights, "the weights"), sampling, observer)
            self._warn()
            return self._shaped(found)

    @overload
    def distance(self, points: ArrayLike, *, object: str | None = ..., gradient: Literal[False] = ...) -> Floats: ...

    @overload
    def distance(
        self, points: ArrayLike, *, object: str | None = ..., gradient: Literal[True]
    ) -> tuple[Floats, Floats]: ...

    def distance(
        self, points: ArrayLike, *, object: str | None = None, gradient: bool = False
    ) -> Floats | tuple[Floats, Floats]:
        """The signed distance at points of the world, (..., 3) -> (...), and with `gradient` its gradient as well.

        It is an object's `dist`, times the least of its scales. With no object named, it is that of the default
        stage's subject, or else the least over all objects.
        """
        array = as_points(points)
        with self._working() as observer:
            values, gradients = self._native.distances(array.reshape(-1, 3), object, gradient, observer)
        values = values.reshape(array.shape[:-1])
        return (values, gradients.reshape(array.shape)) if gradient else values

    def distance_gradient(
        self, paths: str | Iterable[str], points: ArrayLike, weights: ArrayLike = 1, *, object: str | None = None
    ) -> Gradient:
        """The gradient of `(weights * distance(points)).sum()`, by all paths at once."""
        array, factors = as_points(points), as_floats(weights, "the weights")
        if factors.shape not in ((), array.shape[:-1]):
            raise InputError(f"the weights must have the shape {array.shape[:-1]}, not {factors.shape}")
        factors = np.broadcast_to(factors, array.shape[:-1]).flatten()
        with self._working() as observer:
            found = self._native.distance_gradient(_listed(paths), array.reshape(-1, 3), factors, object, observer)
            return self._shaped(found)

    def mesh(
        self,
        *,
        resolution: int | None = None,
        object: str | None = None,
        bounds: tuple[Sequence[float], Sequence[float]] | None = None,
        normals: bool = False,
        colors: bool = True,
        tolerance: float | None = None,
        time: float | None = None,
        progress: ProgressOption = None,
    ) -> Mesh:
        """A closed mesh of one object, or of all that have an end.

        Args:
            resolution: Cells along the longest side. The default is 128, or more for thin walls.
            bounds: A low and a high corner, at which the solid is cut off and closed.
            normals: Adds vertex normals, for which vertices on creases are split.
            colors: Adds the materials' colours, and keeps the triangles that those need.
            tolerance: How far the surface may move to save triangles. The default is a twentieth of a cell.
            time: A moment of the animation, in seconds.
        """
        box = None if bounds is None else _core.BoundingBox(*bounds)
        options = _core.MeshOptions(object, resolution, box, normals, "", colors, tolerance, time)
        with self._working(progress) as observer:
            return mesh_of(self._native.mesh(options, observer))

    def check(
        self,
        *,
        object: str | None = None,
        variants: int = 4,
        seed: int = 0,
        report: StrPath | None = None,
        progress: ProgressOption = None,
    ) -> _core.CheckResult:
        """Holds the shapes' derivatives against differences, at their own values and at `variants` seeded ones.

        `report` names an HTML file for slices, normals and their errors.
        """
        with self._working(progress) as observer:
            return self._native.check(_options.check_options(object, variants, seed, report), observer)

    def fit(self, *, report: StrPath | None = None, progress: ProgressOption = None) -> _core.FitResult:
        """Moves the parameters of the scene's `fit` table until it looks like its pictures, or matches its target.

        The scene takes the fitted values, and after Ctrl-C the best so far. `report` names an HTML file for the
        pictures and the loss curve.
        """
        with self._working(progress) as observer:
            result = self._native.fit(report or "", observer)
        for text in result.warnings:
            warn(text)
        return result

    def export(
        self,
        language: Literal["glsl", "hlsl", "metal", "wgsl", "slang"] = "glsl",
        *,
        object: str | None = None,
        name: str = "scene",
        shadertoy: bool = False,
    ) -> str:
        """Shader code for the shapes' distance and normal, with their values baked in. Each name starts with `name`."""
        options = _core.ExportOptions(choose(_core.Language, language, "language"), object, name, shadertoy)
        with self._working() as observer:
            return self._native.export_shader(options, observer)

    def _warn(self) -> None:
        for text in self._native.warnings():
            warn(text)

    def _shaped(self, gradient: Gradient) -> Gradient:
        types = {path: self._native.number_type(path) for path in gradient}
        return {path: gradient[path].reshape(type.shape) for path, type in types.items() if type}


def _listed(paths: str | Iterable[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else list(paths)


def load(
    source: Source,
    overrides: Mapping[str, Any] | None = None,
    *,
    type: str | None = None,
    function: str | None = None,
    engine: Engine | None = None,
) -> Scene:
    """Loads a scene.

    Args:
        source: A TOML file, or a dict of the same form. Or, to show on the default stage as "objects.subject": a .slang
            file, Slang source, a GLSL shader's file, a mesh or its file, or the name of a built-in type.
        overrides: Values by path, which replace those of the source.
        type: Which type of a .slang file or source to show. The default is its last shape.
        function: Which function of a GLSL shader to show. The default is the one that it marches.
    """
    with Observer() as observer:
        if isinstance(source, Mapping | Mesh) or not _options.is_slang_text(source):
            wanted = _options.scene_source(source, overrides, type, function)
            return Scene(_core.LoadedScene.load(native_engine(engine), wanted, observer))
        if "struct" not in os.fspath(source):
            raise InputError(
                "this text is no file's name, and no Slang with a struct; for TOML, give tomllib.loads(text)"
            )
        scene = Scene(_core.LoadedScene.from_slang(native_engine(engine), os.fspath(source), type or "", observer))
    scene.update(overrides or {})
    return scene
