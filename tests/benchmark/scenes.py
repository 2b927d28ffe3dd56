"""Scenes that the benchmark makes, as TOML text. The same arguments always give the same scene."""

import math
import random

import numpy as np

STAGE = """format = 1
[render]
size = [640, 360]
[camera]
position = [0, 9, 11]
target = [0, 0, 0.6]
fov = 36
[materials.clay]
type = "Diffuse"
color = [0.8, 0.5, 0.3]
[objects.floor]
shape = { type = "Plane" }
"""

TEXTURE_FIT = """
[fit]
parameters = ["objects.back.material.color.file.texels"]
samples = 16
views = [{ image = "target.exr" }]
"""

TWINS = """modules = ["{module}"]
render = {{ size = [640, 360], bounces = 3 }}
camera = {{ position = [3, 2.5, 4], target = [0, 0, 0], fov = 35 }}
environment.type = "UniformSky"
lights.sun.type = "SunLight"
objects.subject.shape.type = "Twin"
"""


def ring_ply(triangles: int, phase: float) -> bytes:
    """A binary PLY of a bumpy ring with about so many triangles. Another phase makes a mesh that no cache has."""
    side = round(math.sqrt(triangles / 2))
    i, j = (index.ravel() for index in np.indices((side, side)))
    u, v = 2 * math.pi * i / side, 2 * math.pi * j / side
    minor = 0.4 + 0.03 * np.sin(7 * u + 5 * v + phase)
    reach = 1 + minor * np.cos(v)
    points = np.stack([reach * np.cos(u), minor * np.sin(v), reach * np.sin(u)], axis=1).astype("<f4")
    faces = np.zeros(side * side, [("count", "u1"), ("corners", "<u4", 4)])
    faces["count"] = 4
    corners = [(i + a) % side * side + (j + b) % side for a, b in ((0, 0), (0, 1), (1, 1), (1, 0))]
    faces["corners"] = np.stack(corners, axis=1)
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    return header.encode() + points.tobytes() + faces.tobytes()


def crowd(count: int) -> str:
    """Marched objects, no two alike, on a square grid that covers the same part of the picture at any count."""
    numbers = random.Random(1)
    side = math.ceil(math.sqrt(count))
    pitch = 10 / side
    text = [STAGE]
    for index in range(count):
        x, z = ((index % side + 0.5) * pitch - 5, (index // side + 0.5) * pitch - 5)
        size = pitch * numbers.uniform(0.5, 0.6)
        if index % 2:
            shape = f'{{ type = "Torus", major = {0.55 * size:.6g}, minor = {0.2 * size:.6g} }}'
        else:
            box = f'{{ type = "Box", size = [{size:.6g}, {size:.6g}, {size:.6g}] }}'
            shape = f'{{ type = "Difference", a = {box}, b = {{ type = "Sphere", radius = {0.62 * size:.6g} }} }}'
        text.append(
            f"[objects.o{index}]\nposition = [{x:.6g}, {0.75 * size:.6g}, {z:.6g}]\n"
            f"rotation = [{numbers.uniform(0, 90):.1f}, {numbers.uniform(0, 90):.1f}, 0]\n"
            f'shape = {shape}\nmaterial = "clay"\n'
        )
    return "".join(text)


def blob(count: int) -> str:
    """One smooth union of balls spread over a sphere, about the same size at any count."""
    radius = 3.6 / math.sqrt(count)
    parts = []
    for index in range(count):
        y = 1 - (2 * index + 1) / count
        ring, angle = math.sqrt(1 - y * y), 2.39996 * index
        offset = [round((3 - radius) * value, 4) for value in (ring * math.cos(angle), y, ring * math.sin(angle))]
        ball = f'{{ type = "Sphere", radius = {radius:.4f} }}'
        parts.append(f'{{ type = "Translate", offset = {offset}, shape = {ball} }}')
    listed = ",\n".join(parts)
    return (
        f'{STAGE}[objects.blob]\nposition = [0, 1.2, 1.5]\nmaterial = "clay"\n'
        f'[objects.blob.shape]\ntype = "SmoothUnion"\nradius = {0.8 * radius:.4f}\nparts = [\n{listed}\n]\n'
    )
