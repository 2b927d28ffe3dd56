from pathlib import Path

import numpy as np
import pytest

import isograd

VALUES = "objects.subject.shape.values"


def plane(side):
    """The field y, on a grid over the unit cube."""
    centres = (np.arange(side) + 0.5) / side - 0.5
    return np.broadcast_to(centres[None, :, None], (side, side, side)).astype(np.float32)


@pytest.fixture
def grid():
    return isograd.load("Grid", {"objects.subject.shape.resolution": 16})


def test_a_grid_starts_as_its_shape(grid):
    assert grid[VALUES].shape == (16, 16, 16)
    grid["objects.subject.shape.from"] = {"type": "Sphere", "radius": 0.4}
    assert grid.distance([[0.4, 0, 0], [0, -0.25, 0]]) == pytest.approx([0, -0.15], abs=0.005)


def test_entries_are_set_in_any_shape_and_outlast_other_changes(grid):
    for side in (8, 20):
        grid[VALUES] = plane(side)
        grid["objects.subject.material"] = {"type": "Plastic", "roughness": 0.1 + side / 100}
        assert np.array_equal(grid[VALUES], plane(side))
        assert grid.distance([[0.1, -0.2, 0]]) == pytest.approx([-0.2], abs=1e-5)
    before = grid.snapshot()
    grid[VALUES] += 0.1
    assert grid.distance([[0, -0.2, 0]]) == pytest.approx([-0.1], abs=1e-5)
    grid.restore(before)
    assert grid.distance([[0, -0.2, 0]]) == pytest.approx([-0.2], abs=1e-5)


def test_the_gradient_is_the_splines_weights(grid):
    grid[VALUES] = plane(8)
    weights = grid.distance_gradient(VALUES, [[1 / 16, -1 / 16, 1 / 16]])[VALUES]
    axis = np.array([1, 6, 1]) / 8
    assert weights[3:6, 2:5, 3:6] == pytest.approx(np.einsum("i,j,k", axis, axis, axis), abs=1e-6)
    assert weights.sum() == pytest.approx(1)


def test_saving_writes_a_file_that_numpy_reads(grid):
    grid[VALUES] = plane(8)
    grid.save("first.toml")
    (file,) = Path().glob("first.*.npy")
    assert np.array_equal(np.load(file), plane(8))
    again = isograd.load("first.toml")
    again[VALUES] = 0.25
    again.save("first.toml")
    assert np.array_equal(np.load(file), plane(8))
    assert np.array_equal(isograd.load("first.toml")[VALUES], np.full((8, 8, 8), 0.25))


@pytest.mark.parametrize("dtype", ["<f2", "<f8", ">f4", "<i2", ">i8", "u1"])
@pytest.mark.parametrize("order", "CF")
def test_files_of_any_type_and_order_are_read(grid, dtype, order):
    values = np.arange(24).reshape(2, 3, 4) - (0 if dtype == "u1" else 7)
    np.save("values.npy", np.asarray(values, dtype, order))
    grid[VALUES] = "values.npy"
    assert np.array_equal(grid[VALUES], values)


def test_bad_entries_are_named_and_change_nothing(grid):
    before = grid[VALUES]
    spoilt = plane(4).copy()
    spoilt[1, 2, 3] = np.nan
    np.savez("archive.npz", before)
    np.save("complex.npy", np.zeros((2, 2, 2), complex))
    np.save("short.npy", before)
    Path("short.npy").write_bytes(Path("short.npy").read_bytes()[:-4])
    for value, message in [
        (spoilt, r"entry at \[1, 2, 3\] must be a finite number"),
        (np.zeros((4, 4)), r"shape \[any, any, any\], not \[4, 4\]"),
        ("archive.npz", "an archive"),
        ("complex.npy", "other than floats"),
        ("short.npy", "takes 16384 bytes"),
        ("missing.npy", "cannot find"),
        ({"shape": [4096, 4096, 4096]}, "entries"),
    ]:
        with pytest.raises(isograd.InputError, match=message):
            grid[VALUES] = value
    assert np.array_equal(grid[VALUES], before)


def test_a_grid_passes_the_check(grid):
    assert grid.check().passed


def test_a_grid_is_exported_unless_it_is_too_large(grid):
    assert "sceneDistance" in grid.export("glsl")
    grid["objects.subject.shape.resolution"] = 64
    with pytest.raises(isograd.InputError, match="65536 entries"):
        grid.export("glsl")


STAMP = """import isograd;
struct Stamp : ISDF
{
    no_diff Image relief;
    [Differentiable]
    float dist(float3 p)
    {
        return max(p.y - 0.2 * relief.bilinear(p.xz + 0.5, 0, ImageRows.Clamped).r, largest(abs(p)) - 0.5);
    }
}
"""


def test_a_shape_that_reads_an_image_is_measured_checked_and_differentiated():
    Path("stamp.slang").write_text(STAMP)
    isograd.write_picture("ramp.exr", np.broadcast_to(np.linspace(0, 1, 5)[:, None, None], (5, 5, 3)))
    shape = {"type": "Stamp", "relief": "ramp.exr"}
    scene = isograd.load({"modules": ["stamp.slang"], "objects": {"a": {"shape": shape}}})
    assert scene.distance([[0, 0.3, 0]]) == pytest.approx([0.2], abs=1e-3)
    assert scene.check().passed
    texels = "objects.a.shape.relief.texels"
    gradient = scene.distance_gradient(texels, [[0, 0.3, 0]])[texels]
    assert gradient[2, 2, 0] == pytest.approx(-0.2, abs=1e-5)
    assert np.abs(gradient).sum() == pytest.approx(0.2, abs=1e-5)
    with pytest.raises(isograd.InputError, match="image"):
        scene.export("glsl")
