"""GLSL shaders."""

import numpy as np
import pytest

import isograd

CODE = """
#define LIFT 0.5
float ball(vec3 p) { return length(p) - 1.; }
float map(vec3 p) { return p.y - LIFT - texture(iChannel0, p.xz).x; }
void mainImage(out vec4 color, vec2 at) { color = vec4(at / iResolution.xy, texture(iChannel0, at).x + iTime, 1); }
"""


def test_a_shader_is_a_scene_and_a_picture(tmp_path):
    file = tmp_path / "hill.glsl"
    file.write_text(CODE)
    with pytest.warns(isograd.IsogradWarning, match="iChannel0 has no picture"):
        scene = isograd.load(file)
    assert scene.distance([0, 2, 0]) == 1.5
    scene["objects.subject.shape.iChannel0"] = np.full((2, 2), 0.25)
    assert scene.distance([0, 2, 0]) == 1.25
    with pytest.raises(isograd.InputError, match="no function 'bal'"):
        isograd.load(file, function="bal")

    np.save(tmp_path / "grey.npy", np.full((2, 2), 0.25))
    picture = isograd.paint(file, {"iChannel0": str(tmp_path / "grey.npy")}, size=(2, 2), time=1)
    assert picture[0, 0] == pytest.approx([0.25, 0.75, 1.25])
