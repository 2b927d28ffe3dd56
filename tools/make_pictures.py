#!/usr/bin/env python3
"""Renders the manual's pictures into docs/images: make_pictures.py PROGRAM. Needs Pillow, and a GPU to be quick."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
IMAGES = ROOT / "docs" / "images"
PATH_TRACED = ("--set", "render.integrator=path", "--samples", "1024")


def isograd(*words: str | Path) -> str:
    return subprocess.run([sys.argv[1], *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def picture(command: str, scene: str, size: str, *words: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "picture.png")
        isograd(command, EXAMPLES / f"{scene}.toml", "-o", file, "--size", size, *words)
        return Image.open(file).convert("RGB")


def grid(tiles: list[Image.Image], columns: int) -> Image.Image:
    width, height = tiles[0].size
    sheet = Image.new("RGB", (columns * width, len(tiles) // columns * height))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % columns * width, index // columns * height))
    return sheet


def previews() -> None:
    picture("render", "gallery", "1280x720", "--samples", "16").save(IMAGES / "gallery.jpg", quality=90)
    grid([picture("render", name, "640x360") for name in ("sphere", "filtering")], 2).save(IMAGES / "comparisons.png")


def path_traced() -> None:
    names = ["weekend", "materials", "table", "cornell", "balls", "gallery", "gear", "octopus", "sponge"]
    with ThreadPoolExecutor(len(names)) as pool:
        tiles = list(pool.map(lambda name: picture("render", name, "512x320", *PATH_TRACED), names))
    grid(tiles, 3).save(IMAGES / "path_traced.jpg", quality=90)
    picture("render", "materials", "1024x576", "--samples", "8192").save(IMAGES / "materials.jpg", quality=90)
    picture("render", "tumbler", "1024x576", "--samples", "4096").save(IMAGES / "glass.jpg", quality=90)


def fitting() -> None:
    """The duck at each step of its fit, beside the target."""
    with tempfile.TemporaryDirectory() as folder:
        report = isograd("fit", EXAMPLES / "fit" / "duck.toml", "-o", Path(folder, "fitted.toml"), "--json")
    courses = json.loads(report)["courses"]
    target = Image.open(EXAMPLES / "fit" / "pictures" / "duck_front.png").convert("RGB").resize((320, 240))
    frames = []
    for values in zip(*courses.values(), strict=True):
        words = [word for path, value in zip(courses, values, strict=True) for word in ("--set", f"{path}={value}")]
        frames.append(grid([picture("render", "fit/duck", "320x240", "--samples", "512", *words), target], 2))
    durations = [900] + [250] * (len(frames) - 2) + [2000]
    frames[0].save(IMAGES / "duck.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)

    words = ["--parameter", "objects.duck.position.x", "--term", "apart", "--samples", "1024"]
    terms = picture("grad", "fit/duck", "400x300", *words, "--set", "objects.duck.shape={ type = 'Duck' }")
    terms.save(IMAGES / "terms.jpg", quality=90)


if __name__ == "__main__":
    with ThreadPoolExecutor() as jobs:
        for job in [jobs.submit(make) for make in (previews, path_traced, fitting)]:
            job.result()
