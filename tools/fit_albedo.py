#!/usr/bin/env python3
"""Fits the network of slang/isograd/materials/ggx_albedo.slang, and prints its weights as Slang. Needs PyTorch."""

import math
import sys

import torch
from torch import Tensor

CASES = 30_000
STRATA = 40
WIDTH = 12
METAL = math.inf


def fresnel(cosine: Tensor, eta: Tensor) -> tuple[Tensor, Tensor]:
    """The reflectance, and the cosine of the ray that passes."""
    passing = (1 - (1 - cosine**2) / eta**2).clamp(min=0).sqrt()
    perpendicular = (cosine - eta * passing) / (cosine + eta * passing)
    parallel = (eta * cosine - passing) / (eta * cosine + passing)
    return torch.where((passing > 0) & (eta < METAL), (perpendicular**2 + parallel**2) / 2, 1), passing


def masking(height: Tensor, alpha: Tensor) -> Tensor:
    height = height.clamp(0, 1)
    return 2 * height / (height + (alpha**2 * (1 - height**2) + height**2).sqrt())


def albedo(cosine: Tensor, alpha: Tensor, eta: Tensor) -> Tensor:
    """The mean weight of visible normals, on a grid that is denser towards the lobe's tail. Arguments are columns."""
    middles = (torch.arange(STRATA) + 0.5) / STRATA
    rest, turn = (axis.reshape(1, -1) for axis in torch.meshgrid(middles, math.pi * middles, indexing="ij"))
    sine = (1 - cosine**2).sqrt()
    length = ((alpha * sine) ** 2 + cosine**2).sqrt()
    z = rest**2 * (1 + cosine / length)
    ring = (1 - (z - cosine / length) ** 2).clamp(min=0).sqrt()
    facet = torch.stack([alpha * (ring * turn.cos() + alpha * sine / length), alpha * ring * turn.sin(), z])
    facet /= facet.norm(dim=0)
    facing = (sine * facet[0] + cosine * facet[2]).clamp(0, 1)
    reflectance, passing = fresnel(facing, eta)
    reflected = masking(2 * facing * facet[2] - cosine, alpha)
    refracted = masking(cosine / eta - (facing / eta - passing) * facet[2], alpha)
    return (2 * rest * (reflectance * reflected + (1 - reflectance) * refracted)).mean(dim=1, keepdim=True)


def features(cosine: Tensor, alpha: Tensor, eta: Tensor) -> Tensor:
    contrast = 1 - 2 / (eta + 1)
    beyond = cosine - (1 - eta**2).clamp(min=0).sqrt()
    columns = [alpha / (alpha + cosine), alpha.sqrt(), cosine, torch.ones_like(cosine)]
    columns += [contrast, contrast.abs().sqrt(), beyond / (beyond.abs() + alpha), fresnel(cosine, eta)[0]]
    return torch.cat(columns, dim=1)


def squash(x: Tensor) -> Tensor:
    return x * (1 + x * x).rsqrt()


def slang(weights: Tensor) -> str:
    return ", ".join(f"{number:.4f}" for number in weights.flatten().tolist())


def main() -> None:
    torch.manual_seed(1)
    cosine = (torch.rand(CASES, 1) ** 0.8).clamp(min=1e-3)
    alpha = ((1.1 * torch.rand(CASES, 1)) ** 2).clamp(1e-3, 1)
    eta = (0.6 * torch.randn(CASES, 1)).exp().clamp(0.1, 10)
    eta[::5] = METAL
    truth = torch.cat([albedo(*part) for part in zip(*(each.split(500) for each in (cosine, alpha, eta)), strict=True)])
    inputs = features(cosine, alpha, eta)

    layers = [torch.nn.Linear(8, WIDTH, bias=False), torch.nn.Linear(WIDTH, WIDTH), torch.nn.Linear(WIDTH, 1)]
    search = torch.optim.LBFGS(
        [each for layer in layers for each in layer.parameters()],
        max_iter=5000,
        history_size=50,
        line_search_fn="strong_wolfe",
    )

    def errors() -> Tensor:
        exponent: Tensor = inputs[:, :1] * layers[2](squash(layers[1](squash(layers[0](inputs)))))
        return 100 * (exponent + truth.log())

    def loss() -> Tensor:
        search.zero_grad()
        mean = errors().square().mean()
        mean.backward()
        return mean

    search.step(loss)
    sizes = errors().detach().abs()
    print(f"Errors in percent: mean {sizes.mean():.2f}, 99th percentile {sizes.quantile(0.99):.2f}", file=sys.stderr)
    for layer in layers[:2]:
        for rows in layer.weight.detach().split(4):
            print(" + ".join(f"mul(float4x4({slang(block)}), x{i})" for i, block in enumerate(rows.split(4, dim=1))))
    for vector in (layers[1].bias, layers[2].weight[0], layers[2].bias):
        print(", ".join(f"float{len(part)}({slang(part)})" for part in vector.detach().split(4)))


if __name__ == "__main__":
    main()
