import json
import math
import struct
from pathlib import Path

import numpy as np
import pytest

import isograd

CENTRE = np.array([3.0, -1.0, 2.0])
MAJOR, MINOR = 0.28, 0.13
COLOR = np.array([0.7, 0.3, 0.1])


def photograph(eye, side=40, samples=3):
    """An orange ring before black, away from the origin and not rendered by isograd. Returns its camera too."""
    back = eye / np.linalg.norm(eye)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    up = np.cross(back, right)
    across = ((np.arange(side * samples) + 0.5) / (side * samples) * 2 - 1) * math.tan(0.35)
    rays = across[None, :, None] * right - across[:, None, None] * up - back
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    points = np.broadcast_to(eye, rays.shape).copy()
    for _ in range(100):
        points += np.minimum(ring(points), 1)[..., None] * rays
    covered = (ring(points) < 1e-3).reshape(side, samples, side, samples).mean(axis=(1, 3))
    matrix = np.vstack([np.stack([right, up, back, eye + CENTRE], axis=1), [0, 0, 0, 1]])
    return covered[..., None] * COLOR, matrix.tolist()


def ring(points):
    return np.hypot(np.hypot(points[..., 0], points[..., 2]) - MAJOR, points[..., 1]) - MINOR


@pytest.fixture
def folder():
    folder = Path("my photos")
    folder.mkdir()
    frames = []
    for index, height in enumerate([0.95, -0.9, 0.6, -0.5, 0.1, 0.85, -0.15, 0.7, -0.75]):
        radius, turn = math.sqrt(1 - height**2), 2.4 * index
        picture, matrix = photograph(1.6 * np.array([radius * math.cos(turn), height, radius * math.sin(turn)]))
        isograd.write_picture(folder / f"{index}.png", picture)
        frames.append({"file_path": str(index), "transform_matrix": matrix})
    (folder / "transforms.json").write_text(json.dumps({"camera_angle_x": 0.7, "frames": frames}))
    return folder


def test_a_ring_is_reconstructed_with_its_hole_and_its_colour(folder):
    made = isograd.reconstruct(folder, "ring.glb", resolution=16)
    assert np.abs(ring(made.mesh.vertices - CENTRE)).mean() < 0.025
    assert np.median(made.mesh.colors, axis=0) == pytest.approx(COLOR, abs=0.12)
    scene = isograd.load(made.scene)
    assert scene.distance([CENTRE])[0] > 0.08
    # The box is snug, though far points that few cameras see lie within their outlines.
    assert np.max(scene["objects.subject.shape.size"]) < 1.25 * 2 * (MAJOR + MINOR)
    (view,) = made.fit.held_out
    assert view.name == "7.png"
    assert view.psnr > 20
    assert "7.png, held out" in made.report.read_text()

    glb = Path("ring.glb").read_bytes()
    gltf = json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])
    colors = gltf["accessors"][gltf["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]]
    assert colors["count"] == len(made.mesh.colors)
    assert glb.endswith(made.mesh.colors.tobytes())


def test_colours_are_written_as_srgb_to_obj_and_ply():
    corners, triangle = np.eye(3, dtype=np.float32), np.array([[0, 1, 2]], np.uint32)
    mesh = isograd.Mesh(corners, triangle, colors=np.float32([[0, 0.2140, 1]] * 3))
    mesh.save("a.obj")
    assert "v 1 0 0 0.0000 0.5000 1.0000\n" in Path("a.obj").read_text()
    mesh.save("a.ply")
    assert Path("a.ply").read_bytes().split(b"end_header\n")[1][12:15] == bytes([0, 127, 255])


@pytest.mark.parametrize("name", ["ring.toml", "ring.html"])
def test_a_file_beside_the_mesh_is_not_replaced(folder, name):
    Path(name).write_text("mine")
    with pytest.raises(isograd.InputError, match=f"{name}: it would be replaced"):
        isograd.reconstruct(folder, "ring.glb")
    assert Path(name).read_text() == "mine"


def test_bad_photographs_are_named(folder):
    with pytest.raises(isograd.InputError, match="low corner"):
        isograd.reconstruct(folder, "ring.glb", bounds=([1, 1, 1], [0, 2, 2]))
    isograd.write_picture(folder / "4.png", np.random.default_rng(1).random((40, 40, 3)))
    with pytest.raises(isograd.InputError, match=r"4\.png: the object cannot be told from its background"):
        isograd.reconstruct(folder, "ring.glb")
    (folder / "3.png").write_bytes((folder / "3.png").read_bytes()[:60])
    with pytest.raises(isograd.InputError, match=r"3\.png"):
        isograd.reconstruct(folder, "ring.glb")
    with pytest.raises(isograd.InputError, match="no such folder"):
        isograd.reconstruct("elsewhere", "ring.glb")
    assert not list(Path().glob("ring.*"))
