"""What isograd raises. The messages are those of the command line."""

import enum
from typing import TypeVar

Choice = TypeVar("Choice", bound=enum.Enum)


class Error(Exception):
    """The base of isograd's exceptions."""

    __module__ = "isograd"


class InputError(Error, ValueError):
    """A scene, a module, a file's name or an argument is wrong. The scene is as it was before the call."""

    __module__ = "isograd"


class PathError(InputError, KeyError):
    """A scene has nothing at a path."""

    __module__ = "isograd"
    # A KeyError would put the message in quotes.
    __str__ = Exception.__str__


class DeviceError(Error, RuntimeError):
    """The device or the system failed. After a lost device, only a new `Engine` works."""

    __module__ = "isograd"


class IsogradWarning(UserWarning):
    """A result lacks something, such as samples that were not finite."""

    __module__ = "isograd"


def choose(choices: type[Choice], name: str, argument: str) -> Choice:
    if name not in choices.__members__:
        raise InputError(f"{argument}: {name!r} is not a choice; expected one of: {', '.join(choices.__members__)}")
    return choices[name]
