import math
from pathlib import Path

import pytest

import isograd

ROOT = Path(__file__).resolve().parents[2]
BALL = ROOT / "examples" / "cpp" / "ball.toml"
RADIUS = "objects.ball.shape.radius"
COLOR = "objects.ball.material.color"
POSITION = "objects.ball.position"
# The derivative by a radius comes from the few rays that graze the outline. Its standard deviation is 1.4% at 256
# samples and 0.3% at these, so a tolerance of 3% holds whatever the seed.
SLOPE_SAMPLES = 4096


def coverage(radius):
    """The share of the picture that the ball covers, from 3 away with a field of 45 degrees."""
    return math.pi * radius**2 / (9 - radius**2) / (2 * math.tan(math.pi / 8)) ** 2


def coverage_slope(radius):
    return (coverage(radius + 1e-4) - coverage(radius - 1e-4)) / 2e-4


@pytest.fixture
def scene():
    return isograd.load(BALL, {"render.size": [32, 32]})


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
