"""Runs examples/python/distances.py, and holds what it prints against the same shape in NumPy."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/python/distances.py"


def blob(x: NDArray[np.float64]) -> float:
    """The distance, for a point and a radius."""
    ball = np.linalg.norm(x[:3]) - x[3]
    ring = np.hypot(np.hypot(x[0], x[2]) - 1, x[1]) - 0.2
    return float(min(ball, ring) - max(1 - abs(ball - ring) / 0.25, 0) ** 2 * 0.25 / 4)


printed = subprocess.check_output([sys.executable, EXAMPLE], text=True)
print(printed)
table = np.loadtxt(printed.splitlines()[-4:])
assert table.shape == (4, 8)
for row in table:
    x = np.append(row[:3], 0.5)
    gradient = [(blob(x + step) - blob(x - step)) / 2e-6 for step in 1e-6 * np.eye(4)]
    np.testing.assert_allclose(row[3:], [blob(x), *gradient], atol=1e-4)
