"""Evaluates a shape on a NumPy array with SlangPy, and takes its gradients by the points and by a radius.

    pip install slangpy==0.43.1 numpy
    python distances.py

Without a GPU, SlangPy needs a newer lavapipe than Debian 12's: see docs/library.md.
"""

from pathlib import Path

import numpy as np
import slangpy as spy

HERE = Path(__file__).resolve().parent
# The folder of isograd.slang. It lies beside examples/, in a checkout and in an installed copy.
LIBRARY = HERE.parent.parent / "slang"

device = spy.create_device(spy.DeviceType.vulkan, include_paths=[HERE, LIBRARY])
module = spy.Module.load_from_file(device, "blob.slang")

values = np.array([[0, 2, 0], [3, 0, 0], [0, 0.3, -1.4], [0.65, 0, 0]], dtype=np.float32)
points = spy.Tensor.empty(device, shape=(len(values),), dtype=module.float3).with_grads()
points.copy_from_numpy(values)
radii = spy.Tensor.from_numpy(device, np.full(len(values), 0.5, dtype=np.float32)).with_grads()

distances = module.blobDistance(points, radii, _result="tensor").with_grads()
distances.grad.copy_from_numpy(np.ones(len(values), dtype=np.float32))
module.blobDistance.bwds(points, radii, _result=distances)

print("       x       y       z distance    d/dx    d/dy    d/dz d/dradius")
for row in np.column_stack([values, distances.to_numpy(), points.grad.to_numpy(), radii.grad.to_numpy()]):
    print("".join(f"{number:8.4f}" for number in row))
