"""Writes the sample images in files/ with other programs' encoders. Needs numpy, Pillow and OpenEXR.

Every picture is 16x8: dark on the left, light on the right, and unless it is grey, red in the top left quarter.
"""

from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from PIL import Image, ImageOps

FOLDER = Path(__file__).parent / "files"


def write_integer_files(values: Any) -> None:
    colour = Image.fromarray(np.round(values * 255).astype(np.uint8))
    grey = values[..., 1]
    colour.quantize(3).save(FOLDER / "palette.png", bits=2)
    Image.fromarray(np.round(grey * 255).astype(np.uint8)).save(FOLDER / "grey.png")
    Image.fromarray(np.round(grey * 65535).astype(np.uint16) + 1).save(FOLDER / "grey16.png")
    Image.fromarray(np.round(np.dstack([grey, grey]) * 255).astype(np.uint8)).save(FOLDER / "grey_alpha.png")
    colour.save(FOLDER / "progressive.jpg", quality=100, subsampling=0, progressive=True)
    colour.convert("CMYK").save(FOLDER / "cmyk.jpg", quality=100)
    for orientation in range(2, 9):
        exif = Image.Exif()
        exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)  # The inverse turn.
        exif.endian = "<" if orientation % 2 else ">"
        tagged = colour.copy()
        tagged.info["exif"] = exif.tobytes()
        stored = ImageOps.exif_transpose(tagged)
        exif[0x0112] = orientation
        stored.save(FOLDER / f"orientation{orientation}.jpg", quality=100, subsampling=0, optimize=True, exif=exif)


def write_exr_files(values: Any) -> None:
    def layer(prefix: str, pixels: Any) -> dict[str, Any]:
        return {prefix + name: pixels[..., i].copy() for i, name in enumerate("RGB")}

    def write(name: str, channels: dict[str, Any], **header: Any) -> None:
        OpenEXR.File(header, channels).write(str(FOLDER / name))

    grey = values[..., 1].copy()
    tiles = OpenEXR.TileDescription()
    tiles.xSize = tiles.ySize = 5
    window = (np.array([-3, 20], np.int32), np.array([12, 27], np.int32))
    write("half.exr", layer("", values.astype(np.float16)), compression=OpenEXR.PIZ_COMPRESSION)
    write("tiled.exr", layer("", values), type=OpenEXR.tiledimage, tiles=tiles)
    write("offset.exr", layer("", values), dataWindow=window)
    write("luminance.exr", {"A": grey, "Y": grey, "Z": 9 * grey})
    write("layers.exr", layer("View.Albedo.", 0 * values) | layer("View.Combined.", values) | {"Z": grey})
    parts = [OpenEXR.Part({}, {"Z": grey}, "depth"), OpenEXR.Part({}, layer("", values), "colour")]
    OpenEXR.File(parts).write(str(FOLDER / "parts.exr"))


def main() -> None:
    values = np.full((8, 16, 3), 0.2, np.float32)
    values[:, 8:] = 0.8
    values[:4, :8, 0] = 0.6
    write_integer_files(values)
    write_exr_files(values)


if __name__ == "__main__":
    main()
