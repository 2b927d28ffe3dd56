"""Devices, and the engine that scenes share."""

import contextlib
import ctypes
import os
import threading
import weakref
from collections.abc import Iterator

from . import _core
from ._errors import DeviceError

StrPath = str | os.PathLike[str]

_lock = threading.RLock()
_default: "Engine | None" = None
# All that holds a part of a device.
_holders: weakref.WeakSet[object] = weakref.WeakSet()
_has_used_vulkan = False
_is_forked = False


def hold_device(holder: object) -> None:
    _holders.add(holder)


def require_unforked() -> None:
    if _is_forked:
        raise DeviceError(
            "this process is a fork of one that had used isograd, and Vulkan does not work across a fork; "
            "start processes with multiprocessing.get_context('spawn')"
        )


def _after_fork() -> None:
    global _is_forked
    _is_forked = _has_used_vulkan
    # Freeing them would wait for the driver's threads, which a fork does not have.
    for holder in _holders:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(holder))


os.register_at_fork(after_in_child=_after_fork)


@contextlib.contextmanager
def _starting_vulkan() -> Iterator[None]:
    """Mesa's layer that reorders devices complains where there is no desktop, and isograd does its own choosing."""
    global _has_used_vulkan
    require_unforked()
    with _lock, contextlib.ExitStack() as undo:
        _has_used_vulkan = True
        if "NODEVICE_SELECT" not in os.environ:
            os.environ["NODEVICE_SELECT"] = "1"
            undo.callback(os.environ.pop, "NODEVICE_SELECT")
        yield


def devices() -> list[_core.Device]:
    """Every Vulkan device."""
    with _starting_vulkan():
        return _core.devices()


class Engine:
    """A Vulkan device and the Slang compiler. Scenes share a default one, so make your own only to choose.

    Args:
        device: An index or part of a name, from `devices()`. The default is the best GPU, else the software driver.
        cache: Where compiled kernels are kept. The default is $XDG_CACHE_HOME/isograd.
    """

    __module__ = "isograd"

    def __init__(self, device: int | str | None = None, cache: StrPath | None = None) -> None:
        with _starting_vulkan():
            self._native = _core.Engine("" if device is None else str(device), cache, lazy=False)
        hold_device(self)

    @staticmethod
    def default() -> "Engine":
        """The one that is used where none is given. It is opened when it is first needed."""
        global _default
        require_unforked()
        with _lock:
            _default = _default or Engine()
            return _default

    @property
    def device(self) -> _core.Device:
        return self._native.device()

    @property
    def compile_seconds(self) -> float:
        """Spent so far on compiling and making pipelines."""
        return self._native.compile_seconds()

    @property
    def compilations(self) -> int:
        """How often the cache lacked something, and Slang ran."""
        return self._native.compilations()

    def __repr__(self) -> str:
        return f"<Engine on {self.device.name}>"


def native_engine(engine: Engine | None) -> _core.Engine:
    require_unforked()
    return (engine or Engine.default())._native
