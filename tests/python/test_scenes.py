"""Loading, editing and saving."""

import os
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from conftest import BALL, COLOR, POSITION, RADIUS, ROOT

import isograd

EGG = """import isograd;
struct Egg : ISDF
{
    float3 radii = float3(0.5, 0.8, 0.5);
    [Differentiable] float dist(float3 p) { return length(p / radii) - 1; }
}"""


def test_values_are_read_and_written_by_path(scene):
    scene[RADIUS] = 0.6
    scene[POSITION] += np.array([1, 2, 3])
    scene[COLOR] = 0.5
    scene["render.seed"] = np.int64(4_000_000_000)
    assert scene[RADIUS] == 0.6
    assert scene[POSITION].tolist() == [1, 2, 3]
    assert scene[COLOR].tolist() == [0.5] * 3
    assert scene["render.seed"] == 4_000_000_000
    assert scene["render.size"].tolist() == [32, 32]
    assert scene["render.integrator"] == "path"
    assert scene["objects.ball.shape"] == {"type": "Sphere", "radius": 0.6}
    assert RADIUS in scene and RADIUS in list(scene) and "objects.cube" not in scene
    with pytest.raises(ValueError, match="read-only"):
        scene[POSITION][0] = 5


def test_an_array_keeps_its_shape_and_may_change_its_length():
    corners = np.array([[0, 0], [1, 0], [1, 1]])
    scene = isograd.load({"objects": {"a": {"shape": {"type": "Extrude", "profile": {"type": "Polygon"}}}}})
    for points in (corners, corners * 2):
        scene["objects.a.shape.profile.points"] = points
        assert np.array_equal(scene["objects.a.shape.profile.points"], points)
    assert scene["objects.a.shape.profile.points.1"].tolist() == [2, 0]
    with pytest.raises(isograd.InputError):
        scene["objects.a.shape.profile.points"] = corners.T


def test_objects_are_added_and_removed(scene):
    scene["objects.twin"] = {"shape": {"type": "Sphere", "radius": np.float32(0.1)}, "position": (2, 0, 0)}
    assert scene.distance([2, 0, 0]) == pytest.approx(-0.1)
    del scene["objects.twin"]
    assert scene.distance([2, 0, 0]) == pytest.approx(1.5)


def test_errors_carry_the_programs_messages_and_change_nothing(scene):
    before = scene.to_dict()
    with pytest.raises(KeyError, match="did you mean 'radius'"):
        scene["objects.ball.shape.raduis"]
    for path, value, message in [
        ("objects.ball.shape.raduis", 1, "did you mean 'radius'"),
        (RADIUS, -1, "at least 0"),
        (RADIUS, float("nan"), "finite"),
        (RADIUS, True, "expected a number"),
        (RADIUS, None, "not None"),
        (POSITION, [1, 2], "3"),
        ("render.samples", 0.5, "whole"),
        ("objects.ball.shape", {"type": "Spehre"}, "did you mean 'Sphere'"),
    ]:
        with pytest.raises(isograd.InputError, match=message):
            scene.update({COLOR: 0.1, path: value})
    assert scene.to_dict() == before
    Path("bad.toml").write_text("format = 1\n[objects.a]\nshape.type = 'Spehre'")
    with pytest.raises(ValueError, match=r"bad\.toml:3: "):
        isograd.load("bad.toml")


def test_a_dict_is_a_scene(scene):
    data = tomllib.loads(BALL.read_text())
    name = 'a "ball".\n\\ é'
    data["objects"] = {name: data["objects"]["ball"]}
    made = isograd.load(data, {"render.size": (32, 32)})
    assert np.array_equal(made.render(samples=2), scene.render(samples=2))
    made.save("made.toml")
    assert list(isograd.load("made.toml")["objects"]) == [name]

    data["objects"][name]["shape"]["radius"] = -1
    with pytest.raises(isograd.InputError, match=r"scene\.toml: objects.*radius"):
        isograd.load(data)
    data["self"] = data
    with pytest.raises(isograd.InputError, match="holds itself"):
        isograd.load(data)


def test_slang_source_is_a_scene_and_is_saved_with_it():
    egg = isograd.load(EGG, {"objects.subject.shape.radii.y": 2})
    assert egg.distance([0, 4, 0]) == pytest.approx(1)
    egg.save("first.toml")
    egg["render.integrator"] = "path"
    assert egg.distance([0, -4, 0]) == pytest.approx(1)  # The floor does not count.
    egg.save("egg.toml")
    for name in ("first", "egg"):
        assert Path(f"{name}.slang").read_text() == EGG
        assert tomllib.loads(Path(f"{name}.toml").read_text())["modules"] == [f"{name}.slang"]
    Path("mine.slang").write_text("// Something else.")
    with pytest.raises(isograd.InputError, match="would replace"):
        egg.save("mine.toml")
    with pytest.raises(isograd.InputError, match=r"source\.slang:5"):
        isograd.load(EGG.replace("length", "lenght"))


def test_a_scene_outlasts_a_change_of_folder():
    shutil.copy(ROOT / "tests" / "image" / "files" / "grey.png", ".")
    scene = isograd.load({"environment": {"type": "ImageSky", "file": "grey.png"}})
    os.mkdir("other")
    os.chdir("other")
    scene["render.integrator"] = "path"
    scene.save("copy.toml")
    assert isograd.load("copy.toml")["environment.file"] == "../grey.png"


def test_a_snapshot_undoes_numbers_and_structure(scene):
    before, picture = scene.snapshot(), scene.render(samples=2)
    scene.update({RADIUS: 1, "render.seed": 5, "objects.twin": {"shape": {"type": "Sphere"}}})
    scene.restore(before)
    assert "objects.twin" not in scene
    assert np.array_equal(scene.render(samples=2), picture)


def test_types_are_described():
    (sphere,) = (type for type in isograd.types() if type.name == "Sphere")
    assert (sphere.kind, [field.name for field in sphere.fields]) == ("shape", ["radius"])
