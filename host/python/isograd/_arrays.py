"""NumPy arrays on their way to and from the library."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Floats = NDArray[np.float32]


def as_floats(values: ArrayLike, what: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of numbers: {error}") from None


def as_points(points: ArrayLike) -> Floats:
    array = as_floats(points, "the points")
    if array.shape[-1:] != (3,):
        raise InputError(f"the points must have the shape (..., 3), not {array.shape}")
    return array


def as_pixels(picture: ArrayLike, what: str, *, may_have_alpha: bool = False) -> Floats:
    array = as_floats(picture, what)
    if array.ndim != 3 or array.shape[2] not in ((3, 4) if may_have_alpha else (3,)):
        raise InputError(f"{what} must have the shape (height, width, 3), not {array.shape}")
    return array


class SceneValue(np.ndarray[Any, Any]):
    """A read-only copy, so that `scene[path][0] = 1` fails and is not lost. `scene[path] += x` still works."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        def plain(arrays: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(each.view(np.ndarray) if isinstance(each, SceneValue) else each for each in arrays)

        if (outputs := options.pop("out", None)) and (outputs[0] is not self or self.flags.writeable):
            options["out"] = plain(outputs)
        return getattr(ufunc, method)(*plain(inputs), **options)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))
