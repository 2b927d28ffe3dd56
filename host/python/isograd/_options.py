"""Python's arguments as the library's options."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from . import _core
from ._engine import StrPath
from ._errors import choose
from ._mesh import Mesh

Source = StrPath | Mapping[str, Any] | Mesh
IntegratorName = Literal["preview", "path"]
AovName = Literal["normal", "depth", "albedo", "object"]
DenoiseOption = bool | Literal["builtin", "oidn"]
Size = tuple[int, int]


def is_slang_text(source: Source) -> bool:
    return isinstance(source, str) and "{" in source and not os.path.exists(source)


def settings(values: Mapping[str, Any] | None) -> list[_core.Override]:
    return [_core.Override(path, _core.to_toml(to), "setting") for path, to in (values or {}).items()]


def scene_source(
    source: Source, overrides: Mapping[str, Any] | None, type: str | None, function: str | None = None
) -> _core.SceneSource:
    # Files get absolute names, so that a later change of the working folder does not change the scene.
    if isinstance(source, Mapping):
        result = _core.source_of(source, Path("scene.toml").absolute())
    elif isinstance(source, Mesh):
        result = _core.SceneSource(Path(source._name_in_memory()).absolute())
    else:
        is_type_name = os.fspath(source).isidentifier() and not os.path.isfile(source)
        result = _core.SceneSource(source if is_type_name else Path(source).absolute())
    result.overrides = settings(overrides)
    result.staged_type = type or ""
    result.function = function or ""
    return result


def sampling(samples: int | None, seed: int | None, size: Size | None, integrator: str | None) -> _core.Sampling:
    kind = None if integrator is None else choose(_core.Integrator, integrator, "integrator")
    return _core.Sampling(samples, seed, size, kind)


def aov_of(name: AovName | None) -> _core.Aov | None:
    return None if name is None else choose(_core.Aov, name, "aov")


def denoiser_of(option: DenoiseOption) -> _core.DenoiseMethod | None:
    if isinstance(option, str):
        return choose(_core.DenoiseMethod, option, "denoise")
    return _core.DenoiseMethod.builtin if option else None


def check_options(object: str | None, variants: int, seed: int, report: StrPath | None) -> _core.CheckOptions:
    return _core.CheckOptions(object or "", variants, seed, os.fspath(report or ""))
