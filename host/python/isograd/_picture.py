"""Pictures: NumPy arrays that know how they are shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import as_pixels
from ._engine import StrPath
from ._errors import InputError, choose


@dataclass(frozen=True)
class Display:
    """As DisplayOptions in isograd/pixels.h."""

    exposure: float = 0
    tone: str = "none"
    aov: str | None = None
    derivative_by: str | None = None

    def native(self) -> _core.DisplayOptions:
        tone = _core.ToneMapping(self.exposure, choose(_core.ToneCurve, self.tone, "tone"))
        return _core.DisplayOptions(tone, _core.Aov[self.aov] if self.aov else None, self.derivative_by)


class Picture(np.ndarray[Any, np.dtype[np.float32]]):
    """A float32 array of height x width x 3 in linear Rec. 709, with row 0 at the top.

    With `render.transparent` it has a fourth channel: an alpha, by which the colours are multiplied.
    It shows itself in Jupyter, and `save` writes it. `Picture(array)` makes one from any array of that shape.
    """

    __module__ = "isograd"
    _display = Display()

    def __new__(cls, pixels: ArrayLike) -> "Picture":
        if np.asarray(pixels).dtype.kind in "iu":
            raise InputError("a picture holds linear floats, not integer codes; isograd.read_picture decodes a file")
        return as_pixels(pixels, "a picture", may_have_alpha=True).view(cls)

    def __array_finalize__(self, source: Any) -> None:
        self._display = getattr(source, "_display", Display())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum, a mean or a comparison is no picture."""
        if array.shape == self.shape and array.dtype.kind == "f":
            return super().__array_wrap__(array, context)
        return array.view(np.ndarray)[()]

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] not in (3, 4) or self.size == 0:
            return None
        return _core.encode_png(as_pixels(self, "a picture", may_have_alpha=True), self._display.native())

    def save(self, file: StrPath) -> None:
        """Writes the numbers to EXR or PFM; or PNG or JPEG, with the exposure and tone curve of its scene."""
        _core.write_pixels(file, as_pixels(self, "a picture", may_have_alpha=True), self._display.native())


def shown_as(pixels: ArrayLike, display: Display) -> Picture:
    picture = Picture(pixels)
    picture._display = display
    return picture


def read_picture(file: StrPath) -> Picture:
    """Reads a PNG, JPEG, TIFF, WebP, EXR, HDR or PFM file, upright and as linear Rec. 709. Alpha is left out."""
    return Picture(_core.read_pixels(file))


def write_picture(file: StrPath, pixels: ArrayLike, *, exposure: float = 0, tone: str = "none") -> None:
    """Writes linear floats to EXR or PFM as they are, or to PNG or JPEG with an exposure and a tone curve."""
    shown_as(pixels, Display(exposure, tone)).save(file)
