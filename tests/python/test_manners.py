"""Ctrl-C, threads, forks, progress and type stubs."""

import os
import signal
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import BALL, RADIUS

import isograd

ENDLESS = 2**30


@pytest.fixture(autouse=True)
def _heed_ctrl_c():
    """A shell makes its background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def interrupt(_progress=None):
    os.kill(os.getpid(), signal.SIGINT)


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300, check=False)


def test_ctrl_c_ends_long_work_and_leaves_the_scene_as_it_was(scene):
    before = scene.render(samples=2)
    for work in (
        lambda: scene.render(samples=ENDLESS, progress=interrupt),
        lambda: scene.derivative(RADIUS, samples=ENDLESS, progress=interrupt),
        lambda: scene.derivative(RADIUS, samples=ENDLESS, differences=True, progress=interrupt),
    ):
        with pytest.raises(KeyboardInterrupt):
            work()
    assert np.array_equal(scene.render(samples=2), before)
    assert scene.derivative(RADIUS, samples=8).mean() < 0


def test_ctrl_c_ends_a_compilation():
    source = f"""import isograd; // {uuid.uuid4()}
        struct New : ISDF {{ [Differentiable] float dist(float3 p) {{ return length(p) - 1; }} }}"""
    engine = isograd.Engine()
    timer = threading.Timer(0.1, interrupt)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        isograd.load(source, engine=engine)
    assert engine.compile_seconds == 0  # Only a compilation that ends is counted.


def test_other_threads_run_during_work(scene):
    """The render ends only once this thread, which needs the GIL, has seen it under way."""
    has_begun, is_enough = threading.Event(), threading.Event()

    def watch(_progress):
        has_begun.set()
        if is_enough.is_set():
            raise StopIteration

    with ThreadPoolExecutor() as pool:
        render = pool.submit(scene.render, samples=ENDLESS, progress=watch)
        assert has_begun.wait(120)
        is_enough.set()
        assert isinstance(render.exception(), StopIteration)


def test_threads_share_a_scene_and_an_engine(scene):
    expected = [scene.render(samples=2, seed=seed) for seed in range(8)]
    scenes = [scene, isograd.load(BALL, {"render.size": [32, 32]})]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda seed: scenes[seed % 2].render(samples=2, seed=seed), range(8)))
    assert np.array_equal(found, expected)


def test_progress_goes_to_a_function_or_a_bar(scene, capsys):
    seen = []
    scene.render(samples=4, progress=seen.append)
    assert seen[-1] == ("Rendering", 1, "4 of 4 samples")
    scene.render(samples=4, progress=True)
    assert "Rendering" in capsys.readouterr().err
    with pytest.raises(isograd.InputError, match="at work"):
        scene.render(samples=4, progress=lambda _: scene[RADIUS])


def test_a_fork_gets_an_error_and_harms_nothing():
    result = run_python(f"""
import os, sys, isograd
assert "torch" not in sys.modules
scene = isograd.load({str(BALL)!r})
scene.render(samples=1)
if os.fork() == 0:
    try:
        scene.render()
    except isograd.DeviceError as error:
        print(error)
    sys.exit()
assert os.wait()[1] == 0
print(scene.render(samples=1).shape)
""")
    assert (result.returncode, result.stderr) == (0, "")
    assert "spawn" in result.stdout and "(64, 64, 3)" in result.stdout


def test_a_missing_driver_is_a_device_error():
    result = run_python("import os, isograd; os.environ['VK_ICD_FILENAMES'] = 'none.json'; isograd.load('Sphere')")
    assert "isograd.DeviceError: found no Vulkan driver" in result.stderr
