"""Meshes from arrays, and into files."""

import gc
import pickle
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest

import isograd

VERTICES = np.array([[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 1]], float)
TRIANGLES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def test_a_mesh_from_arrays_outlives_them_and_is_saved_with_its_scene(tmp_path):
    scene = isograd.load(isograd.Mesh(VERTICES, TRIANGLES))
    assert scene.distance([[0.1, 0.5, 0.2], [-1, 1, 0.1]]) == pytest.approx([-0.1, 1])
    scene["objects.subject.shape"] = {"type": "Mesh", "file": isograd.Mesh(VERTICES + np.eye(3)[0], TRIANGLES)}
    gc.collect()
    scene["objects.subject.material.color"] = {"type": "Constant"}
    scene.save(tmp_path / "a.toml")
    del scene
    gc.collect()
    assert isograd.load(tmp_path / "a.toml").distance([-1, 1, 0.1], object="subject") == pytest.approx(2)


@pytest.mark.parametrize(
    ("vertices", "triangles", "cause"),
    [
        (VERTICES[:, :2], TRIANGLES, "shape"),
        (VERTICES, TRIANGLES + 0.5, "integers"),
        (VERTICES, TRIANGLES - 1, "-1"),
        (VERTICES, TRIANGLES + 1, "vertex 4"),
        (VERTICES * np.nan, TRIANGLES, "nan"),
        (VERTICES, None, "point cloud"),
    ],
)
def test_bad_arrays_are_refused(vertices, triangles, cause):
    with pytest.raises(isograd.InputError, match=cause):
        isograd.load(isograd.Mesh(vertices, triangles))


def test_a_mesh_comes_back_from_its_file(tmp_path):
    mesh = isograd.Mesh(VERTICES, TRIANGLES, colors=VERTICES / 4, coordinates=VERTICES[:, :2])
    mesh.save(tmp_path / "a.glb")
    read = pickle.loads(pickle.dumps(isograd.read_mesh(tmp_path / "a.glb")))
    assert read.volume == pytest.approx(1)
    assert np.array_equal(read.colors, mesh.colors)
    assert np.array_equal(read.coordinates, mesh.coordinates)


def test_a_3mf_has_its_unit_and_z_up(tmp_path):
    mesh = isograd.Mesh(VERTICES, TRIANGLES)
    mesh.save(tmp_path / "a.3mf", unit="cm")
    with zipfile.ZipFile(tmp_path / "a.3mf") as package:
        relationship = ElementTree.fromstring(package.read("_rels/.rels"))[0]
        model = ElementTree.fromstring(package.read(relationship.attrib["Target"][1:]))
    assert model.get("unit") == "centimeter"
    points = np.array([[float(each.get(axis)) for axis in "xyz"] for each in model.iterfind(".//{*}vertex")])
    faces = [[int(each.get(key)) for key in ("v1", "v2", "v3")] for each in model.iterfind(".//{*}triangle")]
    points += np.array(model.find(".//{*}item").get("transform").split()[9:], float)
    assert (list(points.min(0)), list(points.max(0))) == ([0, 0, 0], [2, 1, 3])
    assert isograd.Mesh(points, faces).volume == pytest.approx(1)
    with pytest.raises(isograd.InputError, match="3mf"):
        mesh.save(tmp_path / "a.stl", unit="cm")
