"""Fits a ball to a picture with a loss of one's own: a Huber loss over a pyramid of blurred pictures."""

import torch
from torch.nn import functional

import isograd
import isograd.torch

RADIUS, POSITION, COLOR = "objects.ball.shape.radius", "objects.ball.position", "objects.ball.material.color"
SCENE = {
    "render": {"size": [32, 32]},
    "camera": {"position": [0, 0, 3], "target": [0, 0, 0]},
    "environment": {"type": "UniformSky", "color": 1},
    "objects": {"ball": {"shape": {"type": "Sphere"}, "material": {"type": "Diffuse"}}},
}


def pyramid_loss(picture: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    """The coarse levels pull the ball across the picture, and the fine ones settle its outline."""
    both = torch.stack([picture, target]).permute(0, 3, 1, 2)
    return sum(functional.huber_loss(*functional.avg_pool2d(both, side), delta=0.1) for side in (1, 4, 16))


def main() -> dict[str, torch.Tensor]:
    scene = isograd.load(SCENE, {RADIUS: 0.7, POSITION: [0.3, -0.2, 0], COLOR: [0.6, 0.2, 0.1]})
    target = torch.from_numpy(scene.render(integrator="path", samples=256))

    # One view cannot tell a large ball from a near one, so z stays as it is.
    start = {RADIUS: 0.4, f"{POSITION}.x": -0.2, f"{POSITION}.y": 0.2, COLOR: [0.4, 0.4, 0.4]}
    parameters = {path: torch.tensor(value, requires_grad=True) for path, value in start.items()}
    optimizer = torch.optim.Adam(parameters.values(), lr=0.04, betas=(0.8, 0.95))
    steps = 120
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for step in range(steps):
        optimizer.zero_grad()
        pyramid_loss(isograd.torch.render(scene, parameters, samples=8, seed=step), target).backward()
        optimizer.step()
        schedule.step()
        # A value outside its field's limits is an error.
        with torch.no_grad():
            parameters[COLOR].clamp_(0, 1)
            parameters[RADIUS].clamp_(min=0.05)
    scene.render(integrator="path", size=(256, 256)).save("own_loss.png")
    return parameters


if __name__ == "__main__":
    for path, value in main().items():
        print(path, value.detach().numpy().round(3))
