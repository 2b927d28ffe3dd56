"""Pictures and distances as functions that PyTorch can differentiate.

    radius = torch.tensor(0.5, requires_grad=True)
    picture = isograd.torch.render(scene, {"objects.ball.shape.radius": radius}, samples=16, seed=step)
    loss(picture).backward()

Both functions leave the scene with the parameters' values. A backward pass sees the scene as its forward pass did,
whatever has been changed since. There are no second derivatives.
"""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from torch.autograd.function import once_differentiable

from ._errors import InputError
from ._options import Size
from ._scene import Gradient, Scene

__all__ = ["distance", "render"]

Parameters = Mapping[str, torch.Tensor]

_SEEDS = 2**32
# The backward pass's seed is this far from the picture's, out of reach of any loop over seeds.
_BACKWARD_SEED_OFFSET = 0x9E3779B9


def render(
    scene: Scene,
    parameters: Parameters,
    *,
    samples: int = 16,
    seed: int | None = None,
    size: Size | None = None,
    backward_samples: int | None = None,
) -> torch.Tensor:
    """The path-traced picture, height x width x 3 and without any alpha, with derivatives by the parameters.

    The backward pass takes samples of its own, so that the gradient of a squared error has no bias from their noise.

    Args:
        parameters: A tensor for each path. One number fills a whole vector.
        seed: The default is a new one from PyTorch's generator.
        size: A width and a height, in place of the scene's.
        backward_samples: The default is `samples`.
    """
    seed = int(torch.randint(_SEEDS, ())) if seed is None else seed
    forward = {"samples": samples, "seed": seed, "size": size}
    backward = {"samples": backward_samples or samples, "seed": (seed + _BACKWARD_SEED_OFFSET) % _SEEDS, "size": size}
    return _Render.apply(scene, list(parameters), forward, backward, *map(torch.as_tensor, parameters.values()))


def distance(
    scene: Scene, points: torch.Tensor, parameters: Parameters | None = None, *, object: str | None = None
) -> torch.Tensor:
    """As `Scene.distance`, (..., 3) -> (...), with derivatives by the points and by the parameters."""
    parameters = parameters or {}
    tensors = map(torch.as_tensor, parameters.values())
    return _Distance.apply(scene, list(parameters), object, torch.as_tensor(points), *tensors)


def _to_numpy(tensor: torch.Tensor) -> Any:
    return tensor.detach().to("cpu", torch.float32).numpy()


def _require_distinct(scene: Scene, paths: list[str], tensors: tuple[torch.Tensor, ...]) -> None:
    """A tensor that another overwrites would get a gradient that is not its own."""
    spans = []
    for path, tensor in zip(paths, tensors, strict=True):
        type = scene._native.number_type(path)
        if type is None:
            scene[path]  # Raises if there is no such thing.
            raise InputError(f"{path}: a parameter must be a number or an array of numbers")
        # A scene's tensor takes any shape, and stands in the scene's numbers as one.
        count = 1 if type.is_tensor else math.prod(type.shape)
        if not type.is_tensor and tensor.numel() not in (1, count):
            raise InputError(f"{path}: expected the shape {tuple(type.shape)}, not {tuple(tensor.shape)}")
        if type.offset > 0:
            spans.append((type.offset, type.offset + count, path))
    for (_, end, first), (start, _, second) in itertools.pairwise(sorted(spans)):
        if start < end:
            raise InputError(f"{first} and {second} are the same number, or share some; give only one of them")


def _begin(context: Any, scene: Scene, paths: list[str], tensors: tuple[torch.Tensor, ...]) -> None:
    _require_distinct(scene, paths, tensors)
    scene.update({path: _to_numpy(tensor) for path, tensor in zip(paths, tensors, strict=True)})
    context.scene, context.paths, context.snapshot = scene, paths, scene.snapshot()
    context.forms = [(tensor.shape, tensor.dtype, tensor.device) for tensor in tensors]


@contextlib.contextmanager
def _as_in_forward(context: Any) -> Iterator[tuple[Scene, list[str]]]:
    """Gives the scene, and the paths that need a gradient."""
    scene = context.scene
    needs = context.needs_input_grad[len(context.needs_input_grad) - len(context.paths) :]
    with scene._using():
        now = scene.snapshot()
        scene.restore(context.snapshot)
        try:
            yield scene, list(itertools.compress(context.paths, needs))
        finally:
            scene.restore(now)


def _to_tensors(context: Any, gradient: Gradient) -> Iterator[torch.Tensor | None]:
    for path, (shape, dtype, device) in zip(context.paths, context.forms, strict=True):
        if path in gradient:
            own = gradient[path].sum() if math.prod(shape) == 1 else gradient[path]
            yield torch.as_tensor(own, dtype=dtype, device=device).reshape(shape)
        else:
            yield None


class _Render(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, scene: Scene, paths: list[str], forward: Any, backward: Any, *tensors: Any) -> Any:
        with scene._using():
            _begin(context, scene, paths, tensors)
            picture = scene.render(integrator="path", progress=False, **forward)
        context.sampling = backward
        return torch.from_numpy(np.asarray(picture)[..., :3]).to(tensors[0].device if tensors else "cpu")

    @staticmethod
    @once_differentiable  # type: ignore[misc]
    def backward(context: Any, weights: torch.Tensor) -> Any:
        with _as_in_forward(context) as (scene, paths):
            gradient = scene.gradient(paths, _to_numpy(weights), progress=False, **context.sampling)
        return None, None, None, None, *_to_tensors(context, gradient)


class _Distance(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, scene: Scene, paths: list[str], object: str | None, points: Any, *tensors: Any) -> Any:
        with scene._using():
            _begin(context, scene, paths, tensors)
            values = scene.distance(_to_numpy(points), object=object)
        context.object = object
        context.save_for_backward(points)
        return torch.from_numpy(values).to(points.device, points.dtype if points.is_floating_point() else None)

    @staticmethod
    @once_differentiable  # type: ignore[misc]
    def backward(context: Any, weights: torch.Tensor) -> Any:
        (points,) = context.saved_tensors
        by_points, gradient = None, {}
        with _as_in_forward(context) as (scene, paths):
            if context.needs_input_grad[3]:
                _, slopes = scene.distance(_to_numpy(points), object=context.object, gradient=True)
                by_points = torch.from_numpy(slopes).to(points) * weights.unsqueeze(-1)
            if paths:
                gradient = scene.distance_gradient(paths, _to_numpy(points), _to_numpy(weights), object=context.object)
        return None, None, None, by_points, *_to_tensors(context, gradient)
