"""Teaches a network the distances of a torus in PyTorch, and hands its weights to isograd to render."""

from pathlib import Path

import torch
from torch import nn

import isograd


class Neural(nn.Module):  # type: ignore[misc]
    """The same as the struct of neural.slang."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(3, 24), nn.Linear(24, 24), nn.Linear(24, 1)])

    def forward(self, p: torch.Tensor) -> torch.Tensor:
        hidden = torch.sin(3 * self.layers[1](torch.sin(3 * self.layers[0](p))))
        return p.norm(dim=-1) - 0.5 + self.layers[2](hidden)[..., 0]

    def by_path(self) -> dict[str, torch.Tensor]:
        return {
            f"objects.subject.shape.{name}{index}": tensor
            for index, layer in enumerate(self.layers)
            for name, tensor in layer.named_parameters()
        }


def main() -> tuple[isograd.Scene, Neural]:
    torch.manual_seed(0)
    teacher = isograd.load("Torus", {"objects.subject.shape.major": 0.5, "objects.subject.shape.minor": 0.2})
    points = 2 * torch.rand(50_000, 3) - 1
    distances = torch.from_numpy(teacher.distance(points.numpy()))

    network, steps = Neural(), 1500
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in range(steps):
        batch = torch.randint(len(points), (1024,))
        optimizer.zero_grad()
        (network(points[batch]) - distances[batch]).abs().mean().backward()
        optimizer.step()
        schedule.step()

    scene = isograd.load(Path(__file__).with_name("neural.slang"), {"objects.floor.position.y": -0.3})
    scene.update(network.by_path())
    return scene, network


if __name__ == "__main__":
    isograd.write_picture("neural.png", main()[0].render())
