#!/usr/bin/env python3
"""Times isograd and prints a table. docs/performance.md describes each row. Needs numpy."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scenes

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests" / "reference"
GALLERY = ROOT / "examples" / "gallery.toml"

Word = str | int | Path
Row = tuple[str, str, str]

# Mitsuba's `path` has no caustics of point lights and suns.
NO_CAUSTICS: list[Word] = ["--set", "render.caustics=false"]
SAMPLERS = ["independent", "stratified", "multijitter", "ldsampler"]


@dataclass
class Run:
    report: dict[str, Any]
    seconds: float
    megabytes: float


def run(command: list[Word], environment: dict[str, str] | None = None) -> Run:
    """Runs a command that prints one JSON object."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen(words, stdout=out, stderr=err, env=os.environ | (environment or {}))
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        # A fit that does not match still has its figures.
        if os.waitstatus_to_exitcode(status) not in ((0, 1) if "fit" in words else (0,)):
            sys.exit(f"{words} failed:\n{err.read()}")
        return Run(json.load(out), seconds, usage.ru_maxrss / 1024)


def noise(first: Path, second: Path) -> float:
    """The RMSE of either of two PFM renders that differ by their seeds alone."""
    a, b = (np.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4").astype(float) for path in (first, second))
    return float(np.sqrt(np.mean((a - b) ** 2) / 2))


def chamfer(found: Path, truth: Path) -> float:
    """The mean distance between two surfaces, both ways, over the longest side of the second."""
    import trimesh

    pair = [trimesh.load(file, force="mesh") for file in (found, truth)]
    means = [
        b.nearest.on_surface(trimesh.sample.sample_surface(a, 5000, seed=1)[0])[1].mean() for a, b in (pair, pair[::-1])
    ]
    return float(np.mean(means) / pair[1].extents.max())


class Benchmark:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder

    def isograd(self, *words: Word, environment: dict[str, str] | None = None) -> Run:
        device = ["--device", self.options.device] if self.options.device else []
        return run([self.options.program, *words, *device, "--json"], environment)

    def render(self, scene: Path, *words: Word, name: str = "a.pfm") -> float:
        (self.folder / name).unlink(missing_ok=True)  # It may have more samples.
        return self.device_seconds("render", scene, "-o", self.folder / name, *words)

    def device_seconds(self, *words: Word) -> float:
        """A card's clock drops while it waits for a compiler, so no run that compiled counts."""
        report = self.isograd(*words).report
        if report.get("compilations") != 0:
            report = self.isograd(*words).report
        return float(report["gpu_seconds"])

    def mitsuba(self, scene: Path, *words: Word, name: str = "a.pfm") -> float:
        script = REFERENCE / "mitsuba_render.py"
        command: list[Word] = [sys.executable, script, scene, "-o", self.folder / name, *words, "--time"]
        return float(run([*command, "--variant", self.options.mitsuba]).report["kernel_seconds"])

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def gallery(self) -> Iterator[Row]:
        timing: list[Word] = ["--size", "1920x1080", "--repeat", self.options.repeat]
        ours = self.render(GALLERY, *timing)
        result = f"{1000 * ours:.3g} ms"
        if self.options.baselines:
            shader = self.options.baselines / "gallery.slang"
            theirs = self.device_seconds("shader", shader, "-o", self.folder / "a.pfm", *timing)
            result += f", {theirs / ours:.2f} times as fast as the baseline ({1000 * theirs:.3g} ms)"
        yield "Gallery preview, 1920x1080", result, "4.5 times"
        for name, scene in (("Gallery", GALLERY), ("`balls`", REFERENCE / "scenes" / "balls.toml")):
            preview: list[Word] = ["--set", "render.integrator=preview", "--samples", 1, *timing]
            one = self.render(scene, *preview, "--set", "render.scheduler=megakernel")
            stages = self.render(scene, *preview, "--set", "render.scheduler=wavefront")
            yield f"{name}, previewed in stages", f"{1000 * stages:.3g} ms, against {1000 * one:.3g} ms", "None"

    def paths(self) -> Iterator[Row]:
        for name, size, samples, target in [("weekend", "1200x675", 500, 10), ("balls", "1280x720", 256, 12)]:
            scene = REFERENCE / "scenes" / f"{name}.toml"
            work: list[Word] = ["--size", size, "--samples", samples]
            ours = self.render(scene, *work, *NO_CAUSTICS, "--repeat", 7)
            result = f"{ours:.3g} s"
            if self.options.mitsuba:
                theirs = self.mitsuba(scene, *work)
                result += f", {theirs / ours:.1f} times as fast as Mitsuba ({theirs:.3g} s)"
            yield f"`{name}`, {size}, {samples} samples", result, f"{target} times"

    def glass(self) -> Iterator[Row]:
        jade = REFERENCE / "scenes" / "jade.toml"
        work: list[Word] = ["--size", "1280x720", "--samples", 64]
        ours = self.render(jade, *work, "--repeat", 9)
        result = f"{ours:.3g} s"
        if self.options.mitsuba:
            theirs = self.mitsuba(jade, *work, "--integrator", "volpath")
            result += f", {theirs / ours:.1f} times as fast as Mitsuba ({theirs:.3g} s)"
        yield "`jade`, 1280x720, 64 samples", result, "5 times"

        balls = REFERENCE / "scenes" / "balls.toml"
        work = ["--size", "1280x720", "--samples", 256, "--repeat", 15]
        without, lit = (self.render(balls, *work, *more) for more in (NO_CAUSTICS, []))
        result = f"{lit / without:.2f} times as long ({1000 * lit:.3g} and {1000 * without:.3g} ms)"
        yield "`balls` with caustics, against without", result, "1.5 times"

    def equal_error(self) -> Iterator[Row]:
        for name in ("cornell", "materials", "sky", "shapes"):
            yield f"`{name}`, 1280x960", self.equal_error_of(REFERENCE / "scenes" / f"{name}.toml"), "10 times"

    def equal_error_of(self, scene: Path) -> str:
        def measure(render: Callable[..., float], samples: int, *words: Word) -> tuple[float, float]:
            work: list[Word] = ["--size", "1280x960", "--samples", samples, *NO_CAUSTICS, *words]
            seconds = min(render(scene, *work, "--seed", seed, name=f"{seed}.pfm") for seed in (1, 2))
            return seconds, noise(self.folder / "1.pfm", self.folder / "2.pfm")

        samples = 256
        seconds, error = measure(self.render, samples, "--repeat", 5)
        if not self.options.mitsuba:
            return f"{seconds:.3g} s for 256 samples, RMSE {error:.3g}"
        # The best is the one that would take the least time to any error.
        settings = [[name] for name in self.options.samplers]
        if "ImageSky" in scene.read_text():
            settings += [[name, "--mis-compensation"] for name in self.options.samplers]
        theirs = {" ".join(words): measure(self.mitsuba, 256, "--sampler", *words) for words in settings}
        sampler = min(theirs, key=lambda name: theirs[name][0] * theirs[name][1] ** 2)
        their_seconds, their_error = theirs[sampler]
        # Aim at their error, and go up until it is reached.
        for attempt in range(6):
            if attempt > 0 and error <= their_error:
                break
            samples = int(samples * (error / their_error) ** 2 * 1.03) + 1
            seconds, error = measure(self.render, samples, "--repeat", 5)
        return (
            f"{seconds:.3g} s (RMSE {error:.3g} at {samples} samples), {their_seconds / seconds:.1f} times as fast as "
            f"Mitsuba's `{sampler}` ({their_seconds:.3g} s, RMSE {their_error:.3g} at 256)"
        )

    def costly(self) -> Iterator[Row]:
        for name, target in [("octopus", 0.44), ("gear", 0.113), ("table", 0.1), ("sponge", 0.067)]:
            work: list[Word] = ["--size", "1280x720", "--samples", 64, "--set", "render.integrator=path", "--repeat", 3]
            seconds = self.render(ROOT / "examples" / f"{name}.toml", *work)
            yield f"`{name}`, 1280x720, 64 samples", f"{seconds:.3g} s", f"{target} s"

    def meshes(self) -> Iterator[Row]:
        if scene := self.options.mesh_scene:
            work: list[Word] = ["--size", "1280x720", "--samples", 256]
            ours = self.render(scene, *work, "--repeat", 5)
            result = f"{ours:.3g} s"
            if self.options.mitsuba:
                theirs = self.mitsuba(scene, *work)
                result += f", {theirs / ours:.1f} times as fast as Mitsuba ({theirs:.3g} s)"
            yield f"`{scene.stem}`, 1280x720, 256 samples", result, "4 times"
        runs = []
        # The first run compiles.
        for triangles in (100, 150_000, 1_500_000):
            file = self.folder / "ring.ply"
            file.write_bytes(scenes.ring_ply(triangles, random.random()))
            runs.append(self.isograd("render", file, "-o", self.folder / "ring.pfm", "--size", "16x16"))
        _, few, many = runs
        result = (
            f"{many.seconds:.2f} s and {many.megabytes:.0f} MB; a tenth: {few.seconds:.2f} s and {few.megabytes:.0f} MB"
        )
        yield "1.5 million triangles, ready", result, "3 s, 1 GB"

    def shadertoy(self) -> Iterator[Row]:
        glsl = self.write("glsl.toml", scenes.TWINS.format(module="twin.glsl"))
        slang = self.write("slang.toml", scenes.TWINS.format(module="twin.slang"))
        for name in ("twin.glsl", "twin.slang"):
            self.write(name, Path(__file__).with_name(name).read_text())
        imported, written = (self.start(scene, scene.stem).seconds for scene in (glsl, slang))
        yield "A cold start from GLSL, against Slang", f"{imported:.1f} and {written:.1f} s", "1 s more"
        for integrator in ("preview", "path"):
            work: list[Word] = ["--set", f"render.integrator={integrator}", "--samples", self.options.samples]
            imported, written = (self.render(scene, *work, "--repeat", 5) for scene in (glsl, slang))
            yield f"The same field, by `{integrator}`", f"{imported / written:.2f} times as long", "1.2 times"

    def moving(self) -> Iterator[Row]:
        program = Path(self.options.program).parent / "tests" / "moving_picture"
        report = run([program, ROOT / "examples" / "balls.toml", 1920, 1080, self.options.device or ""]).report
        result = f"{1000 * report['device_seconds']:.1f} ms, {1000 * report['clock_seconds']:.1f} ms by the clock; "
        result += f"RMSE {report['error']:.3g}, against {report['raw_error']:.3g} for 16 raw samples"
        yield "A denoised frame of `balls` in motion, 1920x1080", result, "8 ms; less error"

    def sample_ratio(self, few: str, many: str) -> str:
        work: list[Word] = ["--set", "render.integrator=path", "--set", "render.bounces=3", "--repeat", 3]
        work += ["--set", "environment.type=UniformSky", "--samples", self.options.samples]
        small, large = (self.render(self.write("ratio.toml", text), *work) for text in (few, many))
        return f"{large / small:.2f} times ({1000 * large:.3g} and {1000 * small:.3g} ms)"

    def sizes(self) -> Iterator[Row]:
        yield (
            "10,000 marched objects against 100",
            self.sample_ratio(scenes.crowd(100), scenes.crowd(10_000)),
            "3 times",
        )
        yield "A smooth union of 200 parts against 10", self.sample_ratio(scenes.blob(10), scenes.blob(200)), "5 times"
        runs = []
        for count in (10_000, 10_000, 100_000):
            scene = self.write("crowd.toml", scenes.crowd(count))
            runs.append(self.isograd("render", scene, "-o", self.folder / "a.pfm", "--size", "16x16"))
        _, few, many = runs
        result = f"{many.seconds:.2f} s and {many.megabytes:.0f} MB, {many.seconds / few.seconds:.1f} times 10,000"
        yield "100,000 objects, ready", result, "5 s, 1 GB, 12 times"

    def caches(self, name: str) -> dict[str, str]:
        home = self.folder / f"cache-{name}"
        home.mkdir(exist_ok=True)
        return {"XDG_CACHE_HOME": str(home), "__GL_SHADER_DISK_CACHE_PATH": str(home)}

    def start(self, scene: Path, cache: str, *words: Word, command: str = "render") -> Run:
        (self.folder / "a.png").unlink(missing_ok=True)
        work: list[Word] = [command, scene, "-o", self.folder / "a.png", "--size", "640x360", *words]
        return self.isograd(*work, environment=self.caches(cache))

    def starts(self) -> Iterator[Row]:
        start = self.start
        ours = start(GALLERY, "preview").seconds
        result = f"{ours:.1f} s"
        if self.options.baselines:
            theirs = start(self.options.baselines / "gallery.slang", "baseline", command="shader").seconds
            result += f", {ours / theirs:.2f} times as long as the baseline ({theirs:.1f} s)"
        yield "Cold start to a gallery preview", result, "Half as long; 2 s on a GPU"
        program = Path(self.options.program).parent / "tests" / "new_combination"
        stage = self.folder / "stage.toml"
        stage.write_text("objects.floor.shape.type = 'Plane'\n")
        for where, scene in (("from the library", []), ("in the viewer", [stage])):
            report = run([program, self.options.device or "", *scene], self.caches(f"combination {where}")).report
            result = f"{report['median_seconds']:.2f} s, and at most {report['most_seconds']:.2f} s"
            yield f"A new combination of built-in shapes, {where}", result, "0.3 s"
        duck: list[Word] = ["fit", ROOT / "examples" / "fit" / "duck.toml", "-o", self.folder / "duck.toml"]
        yield "A first fit of the duck", f"{self.isograd(*duck, environment=self.caches('fit')).seconds:.1f} s", "8 s"
        path = start(GALLERY, "path", "--set", "render.integrator=path", "--samples", 1)
        yield "Cold start to a path-traced gallery, 1 sample", f"{path.seconds:.1f} s", "20 s"
        yield "Warm start to a 640x360 gallery preview", f"{start(GALLERY, 'preview').seconds:.2f} s", "1 s"
        sphere = [start(ROOT / "examples" / "sphere.toml", "preview") for _ in range(2)][-1]
        yield "Warm 640x360 sphere", f"{sphere.seconds:.2f} s and {sphere.megabytes:.0f} MB", "0.5 s, 300 MB"

    def fits(self) -> Iterator[Row]:
        for case in sorted((REFERENCE / "fit").iterdir()):
            fitted = self.folder / "fitted.toml"
            report = self.isograd("fit", case / "start.toml", "-o", fitted).report
            check = [sys.executable, str(REFERENCE / "fit_error.py"), str(fitted), str(case / "truth.toml")]
            worst = subprocess.run(check, capture_output=True, text=True, check=False).stdout.splitlines()[-1]
            result = f"{report['fit_seconds']:.3g} s, {len(report['losses']) - 1} steps; {worst}"
            yield f"Fit `{case.name}`, once compiled", result, "5 s on a GPU, 300 s on lavapipe"

    def reverse(self) -> Iterator[Row]:
        program = Path(self.options.program).parent / "tests" / "reverse_cost"
        run([program, 1, self.options.device or ""])  # Compiles.
        for row in run([program, self.options.samples, self.options.device or ""]).report["rows"]:
            result = f"{row['reverse'] / row['render']:.1f} times a render ({1000 * row['render']:.3g} ms)"
            yield f"A reverse pass for {row['parameters']} parameters", result, "5 times"

    def texture(self) -> Iterator[Row]:
        cornell = REFERENCE / "scenes" / "cornell.toml"
        self.render(cornell, "--size", "512x512", "--samples", 16, name="target.exr")
        scene = self.write("texture.toml", cornell.read_text() + scenes.TEXTURE_FIT)
        back = '{ type = "Diffuse", color = { type = "ImageTexture", size = 2, file = { shape = [1024, 1024, 3] } } }'
        work: list[Word] = ["fit", scene, "-o", self.folder / "fitted.toml", "--set", f"objects.back.material={back}"]
        work += ["--set", "render.bounces=5"]
        # The first run compiles, and the second takes out what is done only once.
        timed = 2 * self.options.samples
        _, few, many = (
            self.isograd(*work, "--set", f"fit.steps={steps}").report["fit_seconds"] for steps in (1, 1, 1 + timed)
        )
        ours = (many - few) / timed
        result = f"{1000 * ours:.1f} ms"
        if self.options.mitsuba:
            script = Path(__file__).with_name("mitsuba_texture.py")
            theirs = run([sys.executable, script, self.options.mitsuba]).report["step_seconds"]
            result += f", {theirs / ours:.1f} times as fast as Mitsuba ({1000 * theirs:.3g} ms)"
        yield "A step on a 1024x1024 texture", result, "14 ms"

    def reconstructions(self) -> Iterator[Row]:
        mesh = self.folder / "found.ply"
        for case in self.options.cases:
            if (case / "truth.ply").exists():
                fit = self.isograd("fit", case / "start.toml", "-o", self.folder / "found.toml")
                self.isograd("mesh", self.folder / "found.toml", "-o", mesh, "--resolution", 256)
                result = f"Chamfer distance {chamfer(mesh, case / 'truth.ply'):.2g}"
                target = "0.002 in 60 s on a GPU; 0.01 in 900 s on lavapipe"
            else:
                fit = self.isograd("reconstruct", case, "-o", mesh.with_stem("photographed"))
                result = "PSNR " + ", ".join(f"{view['psnr']:.1f} dB" for view in fit.report["held_out"])
                target = "24 dB"
            yield f"`{case.name}`", f"{result}; {fit.report['fit_seconds']:.3g} s, {fit.seconds:.3g} s in all", target


def main() -> None:
    long_renders = ["paths", "glass", "equal_error", "costly", "moving"]
    parts = ["gallery", *long_renders, "meshes", "shadertoy", "sizes", "starts", "fits", "reverse", "texture"]
    parts += ["reconstructions"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "isograd")
    parser.add_argument("--device", help="as for isograd")
    parser.add_argument("--baselines", type=Path, help="a folder with the baseline shader gallery.slang")
    parser.add_argument("--mitsuba", metavar="VARIANT", help="also run Mitsuba, such as cuda_ad_rgb")
    parser.add_argument("--samplers", nargs="+", default=SAMPLERS, help="those of Mitsuba's to try for equal error")
    parser.add_argument("--mesh-scene", type=Path, help="a scene whose meshes are OBJ or PLY files")
    parser.add_argument("--cases", nargs="+", type=Path, default=[], help="folders of views to reconstruct")
    parser.add_argument(
        "--only", nargs="+", choices=parts, help="by default all; on lavapipe, all but the long renders"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, Path(folder))
        device = benchmark.isograd("render", "Sphere", "-o", Path(folder) / "a.pfm", "--size", "8x8").report
        is_software = "llvmpipe" in device["device"]
        options.repeat, options.samples = (3, 2) if is_software else (51, 128)
        print(f"{device['device']}, {device['driver']}\n\n| Work | Result | Target |\n|---|---|---|", flush=True)
        for part in options.only or [part for part in parts if not (is_software and part in long_renders)]:
            for row in getattr(benchmark, part)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
