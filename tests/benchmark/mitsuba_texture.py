#!/usr/bin/env python3
"""Times a step of Mitsuba's `prb` on a texture in its Cornell box: mitsuba_texture.py VARIANT"""

import json
import statistics
import sys
import time

import drjit as dr
import mitsuba as mi


def main() -> None:
    mi.set_variant(sys.argv[1])
    box = mi.cornell_box()
    box["integrator"] = {"type": "prb", "max_depth": 6}
    box["sensor"]["film"] |= {"width": 512, "height": 512, "rfilter": {"type": "box"}}
    texture = {"type": "bitmap", "data": dr.full(mi.TensorXf, 0.5, (1024, 1024, 3)), "raw": True}
    box["back"]["bsdf"] = {"type": "diffuse", "reflectance": texture}
    scene = mi.load_dict(box)
    target = mi.render(scene, spp=16) * 0.9
    values, key = mi.traverse(scene), "back.bsdf.reflectance.data"
    adam = mi.ad.Adam(lr=0.03)
    adam[key] = values[key]
    seconds = []
    for step in range(20):
        start = time.perf_counter()
        values.update(adam)
        dr.backward(dr.mean(dr.square(mi.render(scene, values, spp=16, seed=step) - target), axis=None))
        adam.step()
        adam[key] = dr.clip(adam[key], 0, 1)
        dr.eval(adam[key])
        dr.sync_thread()
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"step_seconds": statistics.median(seconds)}))


if __name__ == "__main__":
    main()
