"""Work that goes from files to files, as the commands do."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _core, _options
from ._arrays import Floats
from ._engine import Engine, StrPath, native_engine
from ._options import AovName, DenoiseOption, Size, Source
from ._progress import Observer, ProgressOption


def types(*files: StrPath) -> list[_core.Type]:
    """The built-in types, and those of these .slang files or scenes. It needs no device."""
    return _core.describe_types(_core.Engine("", None, lazy=True), files)


def check(
    source: Source,
    *,
    object: str | None = None,
    function: str | None = None,
    variants: int = 4,
    seed: int = 0,
    report: StrPath | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> _core.CheckResult:
    """Does what `isograd check` does: unlike `Scene.check`, it tests every shape and profile of a .slang file."""
    options = _options.check_options(object, variants, seed, report)
    scene = _options.scene_source(source, None, None, function)
    with Observer(progress) as observer:
        return _core.check_shapes(native_engine(engine), scene, options, observer)


def render_files(
    source: Source,
    output: StrPath,
    overrides: Mapping[str, Any] | None = None,
    *,
    function: str | None = None,
    aov: AovName | None = None,
    denoise: DenoiseOption = False,
    compare: str | bool = True,
    time: float | None = None,
    frames: str | int | None = None,
    time_limit: float | None = None,
    samples_from: int | None = None,
    checkpoint: float = 60,
    resume: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> list[Path]:
    """Does what `isograd render` does, with its options, and returns the files that it wrote.

    `frames` is "all", a count or "FIRST-LAST". `compare` is "PATH=A,B,C", or False to leave the scene's own out.
    Ctrl-C keeps the samples so far.
    """
    options = _core.RenderJobOptions(
        output,
        _options.aov_of(aov),
        _options.denoiser_of(denoise),
        compare if isinstance(compare, str) else None,
        compare is False,
        time,
        None if frames is None else str(frames),
        time_limit,
        samples_from,
        checkpoint,
        resume,
    )
    scene = _options.scene_source(source, overrides, None, function)
    with Observer(progress) as observer:
        return _core.render_files(native_engine(engine), scene, options, observer)


def paint(
    file: StrPath,
    inputs: Mapping[str, Any] | None = None,
    *,
    size: Size = (1280, 720),
    time: float = 0,
    engine: Engine | None = None,
) -> Floats:
    """Does what `isograd shader` does, and returns the shader's own values, in rows from the top.

    `inputs` gives a GLSL shader's inputs their numbers, and its channels their pictures' files.
    """
    given = _options.settings(inputs)
    with Observer() as observer:
        return _core.paint(native_engine(engine), file, given, *size, time, observer)


def merge(parts: Iterable[StrPath], output: StrPath) -> int:
    """Combines the parts that `render_files(samples_from=...)` wrote, and returns their number of samples."""
    return _core.merge_renders(list(parts), output)
