"""Pictures, derivatives, distances, meshes, checks and fits, against closed forms."""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import BALL, COLOR, POSITION, RADIUS, SLOPE_SAMPLES, coverage, coverage_slope

import isograd


def test_a_picture_is_an_array_that_shows_itself(scene):
    picture = scene.render(samples=64, seed=1, size=(48, 32))
    assert (picture.shape, picture.dtype) == ((32, 48, 3), np.float32)
    assert type(picture.mean()) is np.float32
    assert picture.mean() == pytest.approx(1 - 0.75 * coverage(0.5) / 1.5, abs=0.002)
    assert scene["render.size"].tolist() == [32, 32]
    assert (picture / 2)[::2]._repr_png_().startswith(b"\x89PNG")
    assert picture[..., 0]._repr_png_() is None
    assert np.array_equal(pickle.loads(pickle.dumps(picture)), picture)
    picture.save("a.exr")
    assert np.array_equal(isograd.read_picture("a.exr"), picture)
    scene["render.exposure"] = -1
    scene.render().save("a.png")
    assert isograd.read_picture("a.png")[0, 0, 0] == pytest.approx(0.5, abs=0.005)


def test_a_transparent_picture_has_an_alpha(scene):
    scene["render.transparent"] = True
    picture = scene.render(samples=16)
    assert picture.shape == (32, 32, 4)
    assert picture[..., 3].mean() == pytest.approx(coverage(0.5), abs=0.002)
    assert picture[0, 0].tolist() == [0, 0, 0, 0]
    assert picture._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(isograd.InputError, match="alpha"):
        picture.save("a.jpg")


def test_seeds_and_samples_load_nothing_again(scene):
    Path("ball.toml").write_bytes(BALL.read_bytes())
    scene = isograd.load("ball.toml")
    first = scene.render(samples=3, seed=7)
    seconds = isograd.Engine.default().compile_seconds
    assert not np.array_equal(scene.render(samples=3, seed=8), first)
    scene["render.seed"], scene["render.samples"] = 7, 3
    assert np.array_equal(scene.render(), first)
    assert isograd.Engine.default().compile_seconds == seconds  # Even a reflection from the cache would count.


def test_aovs_and_denoising(scene):
    assert scene.render(aov="depth", size=(33, 33))[16, 16, 0] == pytest.approx(2.5, abs=1e-4)
    assert scene.render(aov="normal", size=(33, 33))[16, 16] == pytest.approx([0, 0, 1], abs=1e-4)
    truth = scene.render(samples=512)
    noisy, clean = (np.abs(scene.render(samples=2, denoise=denoise) - truth).mean() for denoise in (False, True))
    assert clean < 0.7 * noisy
    with pytest.raises(isograd.InputError, match="normal, depth"):
        scene.render(aov="normals")


def test_derivatives_of_pictures(scene):
    slope = -0.75 * coverage_slope(0.5)
    assert scene.derivative(RADIUS, samples=SLOPE_SAMPLES).mean() == pytest.approx(slope, rel=0.03)
    assert scene.derivative(RADIUS, samples=SLOPE_SAMPLES, differences=True).mean() == pytest.approx(slope, rel=0.03)
    gradient = scene.gradient([RADIUS, COLOR], np.full((32, 32, 3), 1 / 3072), samples=SLOPE_SAMPLES)
    assert gradient[RADIUS] == pytest.approx(slope, rel=0.03)
    assert gradient[COLOR] == pytest.approx([coverage(0.5) / 3] * 3, rel=0.02)


def test_distances_and_their_gradients(scene):
    scene.update({POSITION: [1, 0, 0], "objects.ball.scale": 2})
    points = np.random.default_rng(1).normal(size=(3, 100_000, 3))
    offsets = points - [1, 0, 0]
    lengths = np.linalg.norm(offsets, axis=-1, keepdims=True)
    values, gradients = scene.distance(points, gradient=True)
    np.testing.assert_allclose(values, lengths[..., 0] - 1, atol=1e-5)
    np.testing.assert_allclose(gradients, offsets / lengths, atol=1e-4)
    found = scene.distance_gradient([RADIUS, POSITION, "objects.ball.scale"], points, 1 / values.size)
    assert found[RADIUS] == pytest.approx(-2, rel=1e-4)
    assert found[POSITION] == pytest.approx(-(offsets / lengths).mean((0, 1)), abs=1e-4)
    assert found["objects.ball.scale"].sum() == pytest.approx(-0.5, abs=1e-4)
    assert scene.distance(np.empty((0, 3))).shape == (0,)
    for bad, message in [([1, 2], "shape"), ([0, 0, math.nan], "finite")]:
        with pytest.raises(isograd.InputError, match=message):
            scene.distance(bad)


def test_the_distance_of_many_parts_is_right_far_from_them_too():
    random = np.random.default_rng(2)
    centres, points = random.uniform(-2, 2, (40, 3)), random.uniform(-4, 4, (2000, 3))
    parts = [{"type": "Translate", "offset": c, "shape": {"type": "Sphere", "radius": 0.1}} for c in centres]
    scene = isograd.load({"objects": {"beads": {"shape": {"type": "Union", "parts": parts}}}})
    expected = np.linalg.norm(points[:, None] - centres, axis=-1).min(1) - 0.1
    np.testing.assert_allclose(scene.distance(points), expected, atol=1e-5)


def test_meshes_checks_and_exports_see_the_edits(scene):
    scene[RADIUS] = 0.625
    mesh = scene.mesh(resolution=32, normals=True, tolerance=0)
    np.testing.assert_allclose(np.linalg.norm(mesh.vertices, axis=1), 0.625, atol=2e-3)
    assert mesh.volume == pytest.approx(4 / 3 * math.pi * 0.625**3, rel=0.01)
    assert mesh.triangles.max() == len(mesh.vertices) - 1 == len(mesh.normals) - 1
    mesh.save("ball.stl")
    assert Path("ball.stl").stat().st_size == 84 + 50 * len(mesh.triangles)
    assert scene.mesh(resolution=32, bounds=([0, -1, -1], [1, 1, 1])).volume == pytest.approx(mesh.volume / 2, rel=0.01)
    mesh.triangles[0, 0] = 10**6
    with pytest.raises(isograd.InputError, match="vertex 1000000"):
        mesh.save("ball.stl")
    assert scene.check(variants=0).passed
    assert "0.625" in scene.export("glsl")


def test_a_fit_leaves_its_values_in_the_scene(scene, tmp_path):
    scene[RADIUS] = 0.7
    scene.render().save("target.exr")
    scene[RADIUS] = 0.5
    scene["fit"] = {"parameters": [RADIUS], "views": [{"image": tmp_path / "target.exr"}]}
    result = scene.fit()
    assert result.matches and result.losses[-1] < result.losses[0]
    assert scene[RADIUS] == pytest.approx(0.7, abs=0.01)
    assert scene.to_dict()["objects"]["ball"]["shape"]["radius"] == pytest.approx(result.parameters[RADIUS][0])


def test_parts_of_a_render_merge_into_the_whole(scene):
    settings = {"render.size": [32, 32], "render.samples": 4}
    parts = [isograd.render_files(BALL, f"{first}.exr", settings, samples_from=first)[0] for first in (0, 4)]
    assert isograd.merge(parts, "whole.exr") == 8
    np.testing.assert_allclose(isograd.read_picture("whole.exr"), scene.render(samples=8), atol=1e-5)
