"""Writes the sample images in files/ with other programs' encoders. Needs numpy, Pillow, OpenEXR, tifffile and
imagecodecs.

Every picture is 16x8: dark on the left, light on the right, and unless it is grey, red in the top left quarter.
Those in files/colour/ and files/grey/ all show those numbers taken as sRGB, each saved in another way.
"""

import struct
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import OpenEXR
import tifffile
from PIL import Image, ImageOps, PngImagePlugin

FOLDER = Path(__file__).parent / "files"

# Red, green, blue and white as x and y, and the published matrices from linear Rec. 709.
P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329)
TO_P3 = np.array([[0.822462, 0.177538, 0], [0.033194, 0.966806, 0], [0.017083, 0.072397, 0.910520]])
ACESCG = (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
TO_ACESCG = np.array([[0.613097, 0.339523, 0.047379], [0.070194, 0.916354, 0.013452], [0.020616, 0.109570, 0.869815]])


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
    write("offset.exr", layer("", values), dataWindow=window, displayWindow=window)
    write("luminance.exr", {"A": grey, "Y": grey, "Z": 9 * grey})
    write("layers.exr", layer("View.Albedo.", 0 * values) | layer("View.Combined.", values) | {"Z": grey})
    parts = [OpenEXR.Part({}, {"Z": grey}, "depth"), OpenEXR.Part({}, layer("", values), "colour")]
    OpenEXR.File(parts).write(str(FOLDER / "parts.exr"))


def codes(values: Any, kind: Any = np.uint8) -> Any:
    return np.round(values * np.iinfo(kind).max).astype(kind)


def light_of(values: Any) -> Any:
    return ((values + 0.055) / 1.055) ** 2.4


def write_tagged_files(values: Any) -> None:
    def save(name: str, pixels: Any, chunks: dict[bytes, bytes] | None = None, **options: Any) -> None:
        info = PngImagePlugin.PngInfo()
        for chunk, data in (chunks or {}).items():
            info.add(chunk, data)
        Image.fromarray(codes(pixels)).save(FOLDER / name, pnginfo=info, **options)

    light = light_of(values)
    wide = light @ TO_P3.T
    primaries = [P3[0], P3[1], 1, P3[2], P3[3], 1, P3[4], P3[5], 1]
    profile = imagecodecs.cms_profile("rgb", whitepoint=[*P3[6:], 1], primaries=primaries, gamma=1.8)
    turned = Image.Exif()
    turned[0x0112] = 6
    for extension in ("png", "jpg", "webp"):
        best = {"quality": 100, "subsampling": 0, "lossless": True}
        save(f"colour/profile.{extension}", wide ** (1 / 1.8), None, icc_profile=profile, **best)
        save(f"colour/turned.{extension}", np.rot90(values), None, exif=turned, **best)
    save("colour/gamma.png", light, {b"gAMA": struct.pack(">I", 100000)})
    save("colour/usual_gamma.png", values, {b"gAMA": struct.pack(">I", 45455)})
    corners = struct.pack(">8I", *(round(1e5 * number) for number in P3[6:] + P3[:6]))
    save("colour/primaries.png", np.sqrt(wide), {b"gAMA": struct.pack(">I", 50000), b"cHRM": corners})
    save("colour/coded.png", wide, {b"cICP": bytes([12, 8, 0, 1])})
    grey_profile = imagecodecs.cms_profile("gray", whitepoint=[*P3[6:], 1], gamma=1.8)
    save("grey/profile.png", light[..., 1] ** (1 / 1.8), icc_profile=grey_profile)

    def tiff(name: str, pixels: Any, photometric: str = "rgb", **options: Any) -> None:
        tifffile.imwrite(FOLDER / name, pixels, photometric=photometric, metadata=None, **options)

    tiff("colour/strips.tiff", codes(values), compression="lzw", rowsperstrip=3)
    tiff("colour/tiles.tiff", codes(values, np.uint16), compression="zlib", tile=(16, 32), byteorder=">")
    tiff("colour/planes.tiff", np.moveaxis(light, 2, 0), planarconfig="separate", compression="zlib", bigtiff=True)
    tiff("colour/half.tiff", light.astype(np.float16), compression="zlib")
    tiff("colour/profile.tiff", codes(wide ** (1 / 1.8), np.uint16), iccprofile=profile, compression="zlib")
    tiff("colour/turned.tiff", codes(np.rot90(values)), extratags=[(274, "H", 1, 6)])
    tiff("colour/faint.tiff", codes(np.dstack([values, np.ones((8, 16))]) / 2, np.uint16), extrasamples=["assocalpha"])
    tiff("colour/inks.tiff", codes(np.dstack([1 - values, np.zeros((8, 16))])), "separated")
    tiff("grey/negative.tiff", codes(1 - values[..., 1]), "miniswhite")
    tiff("pages.tiff", codes(np.stack([values, values])), compression="zlib")
    Image.fromarray(codes(values)).quantize(3).save(FOLDER / "colour/palette.tiff")


def write_framed_files(values: Any) -> None:
    def window(*corners: int) -> Any:
        return np.array(corners[:2], np.int32), np.array(corners[2:], np.int32)

    def write(name: str, layers: dict[str, Any], **header: Any) -> None:
        channels = {
            prefix + channel: pixels[..., i].astype(np.float32)
            for prefix, pixels in layers.items()
            for i, channel in enumerate("RGB")
        }
        OpenEXR.File(header, channels).write(str(FOLDER / name))

    light = light_of(values)
    whole = window(0, 0, 15, 7)
    padded = np.pad(light, ((2, 1), (3, 1), (0, 0)), constant_values=9)
    write("colour/overscan.exr", {"": padded}, dataWindow=window(-3, -2, 16, 8), displayWindow=whole)
    write("colour/acescg.exr", {"": light @ TO_ACESCG.T}, chromaticities=ACESCG)
    write("colour/named.exr", {"Albedo.": 0 * light, "Image.": light})
    write("cropped.exr", {"": values[2:6, 5:11]}, dataWindow=window(5, 2, 10, 5), displayWindow=whole)
    write("rivals.exr", {"diffuse.": values, "glossy.": values})


def main() -> None:
    values = np.full((8, 16, 3), 0.2, np.float32)
    values[:, 8:] = 0.8
    values[:4, :8, 0] = 0.6
    write_integer_files(values)
    write_exr_files(values)
    for kind in ("colour", "grey"):
        (FOLDER / kind).mkdir(exist_ok=True)
    write_tagged_files(values)
    write_framed_files(values)


if __name__ == "__main__":
    main()
