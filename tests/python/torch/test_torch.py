import re
import runpy
from pathlib import Path

import pytest
import torch
from conftest import COLOR, POSITION, RADIUS, ROOT, SLOPE_SAMPLES, coverage, coverage_slope

import isograd
import isograd.torch


@pytest.fixture(autouse=True)
def seeded():
    """A render with no seed draws one from PyTorch, whose own differs from run to run."""
    torch.manual_seed(1)


def leaf(value, dtype=torch.float32):
    return torch.tensor(value, dtype=dtype, requires_grad=True)


def test_backward_fills_each_tensor_in_its_own_form(scene):
    radius, grey = leaf([0.6], torch.float64), leaf(0.25)
    parameters = {RADIUS: radius, COLOR: grey, POSITION: torch.zeros(3)}
    isograd.torch.render(scene, parameters, backward_samples=SLOPE_SAMPLES).mean().backward()
    assert (radius.grad.shape, radius.grad.dtype) == ((1,), torch.float64)
    assert radius.grad.item() == pytest.approx(-0.75 * coverage_slope(0.6), rel=0.03)
    assert grey.grad.item() == pytest.approx(coverage(0.6), rel=0.02)


def test_backward_sees_the_scene_as_forward_did(scene):
    radii = leaf([0.4, 0.9])
    pictures = [isograd.torch.render(scene, {RADIUS: r}, seed=1, backward_samples=SLOPE_SAMPLES) for r in radii]
    total = sum(picture.mean() for picture in pictures)
    scene.update({"camera.position": [0, 0, 30], "objects.twin": {"shape": {"type": "Sphere"}}})
    total.backward()
    assert radii.grad.tolist() == pytest.approx([-0.75 * coverage_slope(r) for r in (0.4, 0.9)], rel=0.04)
    assert scene["camera.position.z"] == 30 and "objects.twin" in scene


def test_a_squared_loss_has_no_bias_from_noise(scene):
    """At the truth the mean gradient is 0. With the picture's own samples, it would favour less noise."""
    target = torch.from_numpy(scene.render(samples=4096, seed=12345))
    own, shared = [], []
    for seed in range(64):
        color = leaf(0.25)
        picture = isograd.torch.render(scene, {COLOR: color}, samples=1, seed=seed)
        ((picture - target) ** 2).sum().backward()
        own.append(color.grad.item())
        shared.append(scene.gradient(COLOR, 2 * (picture.detach() - target), samples=1, seed=seed)[COLOR].sum())

    def sigmas(values):
        return abs(torch.tensor(values).mean() / torch.tensor(values).std() * 8)

    assert sigmas(own) < 3.5
    assert sigmas(shared) > 10


def test_distances_agree_with_torchs_own_derivatives(scene):
    inputs = torch.randn(5, 7, 3, requires_grad=True), leaf(0.3), leaf([0.1, 0.2, 0.3])
    points, radius, centre = inputs
    ours = isograd.torch.distance(scene, points, {RADIUS: radius, POSITION: centre})
    theirs = (points - centre).norm(dim=-1) - radius
    torch.testing.assert_close(ours, theirs)
    found, expected = (torch.autograd.grad((each**2).sum(), inputs) for each in (ours, theirs))
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)


def test_mistakes_are_named(scene):
    for parameters, message in [
        ({POSITION: torch.zeros(3), POSITION + ".x": leaf(0.0)}, "share"),
        ({POSITION: torch.zeros(2)}, r"\(3,\)"),
        ({"objects.ball.shape.raduis": leaf(1.0)}, "did you mean"),
        ({"objects.ball.shape": leaf(1.0)}, "must be a number"),
    ]:
        with pytest.raises(isograd.InputError, match=message):
            isograd.torch.render(scene, parameters)


def test_the_example_with_a_loss_of_its_own():
    fitted = runpy.run_path(str(ROOT / "examples" / "python" / "own_loss.py"))["main"]()
    numbers = torch.cat([value.flatten() for value in fitted.values()]).tolist()
    assert numbers == pytest.approx([0.7, 0.3, -0.2, 0.6, 0.2, 0.1], abs=0.02)


def test_the_example_that_trains_a_network():
    before, after = runpy.run_path(str(ROOT / "examples" / "python" / "train_network.py"))["main"]()
    assert before > 0.1 and after < 0.03


def test_a_network_has_the_values_and_the_gradients_that_pytorch_gives_it():
    scene, network = runpy.run_path(str(ROOT / "examples" / "python" / "neural_sdf.py"))["main"]()
    points = (torch.rand(500, 3) - 0.5).requires_grad_()
    inputs = [points, *network.parameters()]
    ours, theirs = isograd.torch.distance(scene, points, network.by_path()), network(points)
    assert torch.allclose(ours, theirs, atol=1e-4)
    for a, b in zip(*(torch.autograd.grad(each.square().sum(), inputs) for each in (ours, theirs)), strict=True):
        assert (a - b).abs().max() < 1e-3 * b.abs().max()
    on_and_off_the_torus = [[0.3, 0, 0], [0.7, 0, 0], [0, 0.2, 0.5], [0, 0, 0.9]]
    assert scene.distance(on_and_off_the_torus) == pytest.approx([0, 0, 0, 0.2], abs=0.05)
    assert scene.check(variants=0).passed


def test_the_manuals_code_runs():
    Path("examples").symlink_to(ROOT / "examples")
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / "python.md").read_text(), re.M | re.S):
        exec(block, names)
    assert names["radius"].item() == pytest.approx(0.6, abs=0.03)
    assert Path("egg.slang").exists()
