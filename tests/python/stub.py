"""Renews host/python/isograd/_core.pyi from the built module. With --check, it fails if that is out of date."""

import sys
from pathlib import Path

from nanobind.stubgen import StubGen

from isograd import _core

generator = StubGen(_core)
generator.put(_core)
text = "# Made by tests/python/stub.py.\n\n" + generator.get().replace("os.PathLike", "os.PathLike[str]")
file = Path(__file__).resolve().parents[2] / "host" / "python" / "isograd" / "_core.pyi"
if "--check" not in sys.argv:
    file.write_text(text)
elif file.read_text() != text:
    sys.exit(f"{file} is out of date; run `cmake --build build --target python_stub`")
