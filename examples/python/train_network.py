"""Trains a small network to tell a ball's radius and place from its picture.

It is never shown those numbers. Its guess is rendered, and the loss compares that picture with the one that it saw.
"""

import torch
from torch import nn
from torch.nn import functional

import isograd
import isograd.torch

SIDE = 16
SCENE = {
    "render": {"size": [SIDE, SIDE]},
    "camera": {"position": [0, 0, 3], "target": [0, 0, 0]},
    "environment": {"type": "UniformSky", "color": 1},
    "objects": {"ball": {"shape": {"type": "Sphere"}, "material": {"type": "Diffuse", "color": 0.1}}},
}
PATHS = ["objects.ball.shape.radius", "objects.ball.position.x", "objects.ball.position.y"]
LOW, HIGH = torch.tensor([0.35, -0.4, -0.4]), torch.tensor([0.8, 0.4, 0.4])


def render(scene: isograd.Scene, balls: torch.Tensor, samples: int) -> torch.Tensor:
    """A picture for each row of radius, x and y."""
    pictures = [isograd.torch.render(scene, dict(zip(PATHS, ball, strict=True)), samples=samples) for ball in balls]
    return torch.stack(pictures)


def predict(network: nn.Module, pictures: torch.Tensor) -> torch.Tensor:
    darkness = functional.avg_pool2d(1 - pictures.mean(-1), 2).flatten(1)
    return (LOW + HIGH) / 2 + (HIGH - LOW) * 0.7 * torch.tanh(network(darkness))


def main() -> tuple[float, float]:
    """Returns the mean error on balls that it was not trained on, before and after."""
    torch.manual_seed(0)
    scene = isograd.load(SCENE)
    balls = LOW + (HIGH - LOW) * torch.rand(80, 3)
    pictures = render(scene, balls, samples=32)
    seen, unseen = slice(0, 64), slice(64, 80)
    network = nn.Sequential(nn.Linear(SIDE * SIDE // 4, 32), nn.Tanh(), nn.Linear(32, 3))

    def error() -> float:
        return float((predict(network, pictures[unseen]) - balls[unseen]).abs().mean())

    before, steps = error(), 150
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in range(steps):
        batch = pictures[seen][torch.randint(64, (4,))]
        optimizer.zero_grad()
        functional.mse_loss(render(scene, predict(network, batch), samples=8), batch).backward()
        optimizer.step()
        schedule.step()
    return before, error()


if __name__ == "__main__":
    print("The mean error fell from {:.3f} to {:.3f}.".format(*main()))
