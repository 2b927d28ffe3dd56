"""Edits and reloads a one-shape scene in the viewer over and over, and reports the time of a reload and the memory.

usage: xvfb-run -s '-screen 0 1280x800x24' measure.py ISOGRAD [MINUTES]
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PATIENCE_SECONDS = 120
# Where the starter's shape is in a window of the default size.
SHAPE_X, SHAPE_Y = 467, 410


def xdotool(*words: str | int) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


def resident_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Viewer:
    def __init__(self, isograd: Path, folder: Path) -> None:
        for name in ("starter.toml", "starter.slang"):
            shutil.copy(EXAMPLES / name, folder)
        self.module = folder / "starter.slang"
        self.log = folder / "log"
        self.read = 0
        with self.log.open("w") as log:
            environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
            self.process = subprocess.Popen([isograd, "view", "starter.toml"], cwd=folder, env=environment, stderr=log)

    def wait_for(self, message: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := self.log.read_text().find(message, self.read)) < 0:
            if time.monotonic() > deadline or self.process.poll() is not None:
                sys.exit(f"the viewer never said '{message}':\n{self.log.read_text()}")
            time.sleep(0.01)
        self.read = found + len(message)

    def edit(self) -> None:
        """Selects the shape, drags it, duplicates it, undoes both and saves."""
        xdotool("mousemove", SHAPE_X, SHAPE_Y, "key", "Escape", "click", 1)
        self.wait_for("selected objects.starter")
        xdotool("mousedown", 1)
        for step in range(1, 11):
            xdotool("mousemove", SHAPE_X - 10 * step, SHAPE_Y, "sleep", "0.05")
        xdotool("mouseup", 1, "key", "ctrl+d", "sleep", "0.5", "key", "ctrl+z", "ctrl+z", "ctrl+s")
        self.wait_for("saved")
        time.sleep(2)  # An author looks at the picture before going on.

    def reload(self) -> float:
        """Saves code that no cache has seen, and returns the seconds until its first frame has been rendered."""
        text = (EXAMPLES / "starter.slang").read_text()
        draft = self.module.with_suffix(".draft")
        draft.write_text(text.replace("norm(p) - radius", f"norm(p) - {random.uniform(0.9, 1)} * radius"))
        start = time.monotonic()
        draft.rename(self.module)
        self.wait_for("reloaded")
        return time.monotonic() - start

    def compiler_megabytes(self) -> list[float]:
        tasks = Path(f"/proc/{self.process.pid}/task")
        children = " ".join(file.read_text() for file in tasks.glob("*/children"))
        return [resident_megabytes(int(child)) for child in children.split()]


def measure(viewer: Viewer, minutes: float) -> None:
    viewer.wait_for("loaded")
    start = time.monotonic()
    reloads = []
    print("minute  reload s  viewer MB  compilers MB  load")
    while (minute := (time.monotonic() - start) / 60) < minutes:
        viewer.edit()
        own, compilers = resident_megabytes(viewer.process.pid), sum(viewer.compiler_megabytes())
        reloads.append(viewer.reload())
        load = os.getloadavg()[0]
        print(f"{minute:6.1f}  {reloads[-1]:8.2f}  {own:9.0f}  {compilers:12.0f}  {load:4.1f}", flush=True)
    median = statistics.median(reloads)
    print(f"{len(reloads)} reloads: median {median:.2f} s, from {min(reloads):.2f} to {max(reloads):.2f}")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        viewer = Viewer(Path(sys.argv[1]).resolve(), Path(folder))
        try:
            measure(viewer, float(sys.argv[2]) if len(sys.argv) == 3 else 10)
        finally:
            viewer.process.terminate()
            viewer.process.wait()


if __name__ == "__main__":
    main()
