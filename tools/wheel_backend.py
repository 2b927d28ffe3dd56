"""scikit-build-core's backend, and then auditwheel, so that every wheel needs no library but Vulkan's.

auditwheel gives the libraries that it copies names of their own, so they cannot clash with those of other packages.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "get_requires_for_build_wheel"]


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, build.build_wheel(folder, config_settings, metadata_directory))
        repaired = Path(folder, "repaired")
        repair = ["repair", "--exclude", "libvulkan.so.1", "--wheel-dir", str(repaired), str(plain)]
        subprocess.run([sys.executable, "-m", "auditwheel", *repair], check=True)
        (wheel,) = repaired.iterdir()
        Path(wheel_directory, wheel.name).write_bytes(wheel.read_bytes())
        return wheel.name
