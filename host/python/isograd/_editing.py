"""A scene as values by path."""

import contextlib
import math
import os
import threading
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import SceneValue, as_floats
from ._engine import StrPath, hold_device, require_unforked
from ._errors import InputError, PathError
from ._progress import Observer, ProgressOption


def _numbers_for(type: _core.NumberType, value: Any) -> list[float] | None:
    """Nothing unless the value is numbers of a kind and a shape that suit."""
    try:
        array = np.asarray(value.tolist() if hasattr(value, "tolist") else value).squeeze()
    except ValueError:
        return None
    is_of_kind = array.dtype.kind in ("b" if type.kind == _core.NumberTypeKind.bool else "iuf")
    if is_of_kind and array.shape in ((), tuple(type.shape), (math.prod(type.shape),)):
        return list(array.ravel().astype(float))
    return None


def _as_python(numbers: ArrayLike, type: _core.NumberType) -> Any:
    kinds = _core.NumberTypeKind
    dtype = {kinds.float: np.float32, kinds.integer: np.int64, kinds.bool: np.bool_}[type.kind]
    array = np.asarray(numbers, dtype).reshape(type.shape)
    if array.ndim == 0:
        # 0.6, and not the 0.6000000238418579 that stands for it.
        return float(str(array)) if type.kind == kinds.float else array.item()
    array.flags.writeable = False
    return array.view(SceneValue)


class EditableScene:
    """The part of `Scene` that reads and writes values. Threads take turns at a scene."""

    def __init__(self, native: _core.LoadedScene) -> None:
        self._native = native
        self._lock = threading.RLock()
        self._is_working = False
        hold_device(self)

    @contextlib.contextmanager
    def _using(self) -> Iterator[_core.LoadedScene]:
        require_unforked()
        with self._lock:
            if self._is_working:
                raise InputError("a progress callback cannot use the scene that is at work")
            yield self._native

    @contextlib.contextmanager
    def _working(self, progress: ProgressOption = False) -> Iterator[Observer]:
        with self._using(), Observer(progress) as observer:
            self._is_working = True
            try:
                yield observer
            finally:
                self._is_working = False

    def __getitem__(self, path: str) -> Any:
        """A number or an array, whether or not the file spells it out; or a copy of a string or table that it does."""
        with self._using() as native:
            if type := native.number_type(path):
                return _as_python(native.tensor(path) if type.is_tensor else native.get(path), type)
            if path and (text := native.text(path)) is not None:
                return tomllib.loads(f"value = {text}")["value"]
            try:
                native.get(path)  # For its message, which suggests the nearest name.
            except InputError as error:
                raise PathError(*error.args) from None
            raise PathError(f"{path}: the scene has no value there")

    def __setitem__(self, path: str, value: Any) -> None:
        """Numbers change at once, and one fills a whole vector or tensor. Anything else loads the scene again."""
        with self._using() as native:
            type = native.number_type(path)
            if type and type.is_tensor and not isinstance(value, str | os.PathLike | Mapping):
                array = as_floats(value.detach().cpu().float() if hasattr(value, "detach") else value, path)
                native.set_tensor(path, array if array.ndim else np.full(type.shape, array))
                return
            if type and not type.is_tensor and (numbers := _numbers_for(type, value)):
                native.set(path, numbers)
                return
            with self._working() as observer:
                native.replace(path, _core.to_toml(value), observer)

    def __delitem__(self, path: str) -> None:
        """Takes out an object, a light or any other key. A field goes back to its default."""
        with self._using() as native:
            self[path]  # Raises if there is no such thing.
            with self._working() as observer:
                native.remove(path, observer)

    def __contains__(self, path: str) -> bool:
        with self._using() as native:
            return native.number_type(path) is not None or native.text(path) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths())

    def paths(self, under: str = "") -> list[str]:
        """The paths of the numbers under a path, such as "objects.ball", or of all but those of `render`."""
        with self._using() as native:
            return native.paths(under)

    def update(self, values: Mapping[str, Any]) -> None:
        """Sets several paths, or none if one of them fails."""
        with self._using() as native:
            before = native.snapshot()
            try:
                for path, value in values.items():
                    self[path] = value
            except BaseException:
                native.restore(before)
                raise

    def set_time(self, seconds: float) -> None:
        """Moves the animation, if there is one."""
        with self._using() as native:
            native.set_time(seconds)

    def snapshot(self) -> _core.Snapshot:
        """The scene as it is now, for `restore`."""
        with self._using() as native:
            return native.snapshot()

    def restore(self, snapshot: _core.Snapshot) -> None:
        """Undoes all changes since the snapshot."""
        with self._using() as native:
            native.restore(snapshot)

    def to_dict(self) -> dict[str, Any]:
        """What `save` would write. The names of files in it are relative to the scene's own folder."""
        with self._using() as native:
            return tomllib.loads((native.text("") or "").removeprefix("\ufeff"))

    def save(self, file: StrPath) -> None:
        """Writes the changed scene as TOML, with its comments and layout. Slang source and tensors go beside it."""
        with self._using() as native:
            native.save(file)
