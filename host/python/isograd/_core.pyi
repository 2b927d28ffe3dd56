# Made by tests/python/stub.py.

from collections.abc import Sequence
import enum
import os
import pathlib
from typing import Annotated

import numpy
from numpy.typing import NDArray


class Aov(enum.Enum):
    normal = 0

    depth = 1

    albedo = 2

    object = 3

class DenoiseMethod(enum.Enum):
    builtin = 0

    oidn = 1

class DerivativeTerm(enum.Enum):
    all = 0

    interior = 1

    silhouette = 2

    shadow = 3

class Integrator(enum.Enum):
    preview = 0

    path = 1

class Language(enum.Enum):
    glsl = 0

    hlsl = 1

    metal = 2

    wgsl = 3

    slang = 4

class LengthUnit(enum.Enum):
    um = 0

    mm = 1

    cm = 2

    m = 3

    inch = 4

    ft = 5

class ToneCurve(enum.Enum):
    none = 0

    filmic = 1

    reinhard = 2

class MessageLevel(enum.Enum):
    info = 0

    note = 1

    warning = 2

class NumberTypeKind(enum.Enum):
    float = 0

    integer = 1

    bool = 2

class Override:
    def __init__(self, path: str, value: str, origin: str) -> None: ...

class SceneSource:
    def __init__(self, file: str | os.PathLike[str]) -> None: ...

    @property
    def overrides(self) -> list[Override]: ...

    @overrides.setter
    def overrides(self, arg: Sequence[Override], /) -> None: ...

    @property
    def function(self) -> str: ...

    @function.setter
    def function(self, arg: str, /) -> None: ...

    @property
    def staged_type(self) -> str: ...

    @staged_type.setter
    def staged_type(self, arg: str, /) -> None: ...

def to_toml(value: object | None) -> str: ...

def source_of(scene: object, file: str | os.PathLike[str]) -> SceneSource: ...

class ToneMapping:
    def __init__(self, exposure: float, curve: ToneCurve) -> None: ...

    @property
    def exposure(self) -> float: ...

    @property
    def curve(self) -> ToneCurve: ...

class DisplayOptions:
    def __init__(self, tone: ToneMapping, aov: Aov | None, derivative_by: str | None) -> None: ...

class Sampling:
    def __init__(self, samples: int | None, seed: int | None, size: Sequence[int] | None, integrator: Integrator | None) -> None: ...

class RenderOptions:
    def __init__(self, sampling: Sampling, aov: Aov | None, denoise: DenoiseMethod | None) -> None: ...

class DerivativeOptions:
    def __init__(self, sampling: Sampling, term: DerivativeTerm, by_differences: bool, step: float | None) -> None: ...

class CheckOptions:
    def __init__(self, object: str, variants: int, seed: int, report: str) -> None: ...

class BoundingBox:
    def __init__(self, low: Sequence[float], high: Sequence[float]) -> None: ...

class MeshOptions:
    def __init__(self, object: str | None, resolution: int | None, bounds: BoundingBox | None, normals: bool, output: str | os.PathLike[str], colors: bool, tolerance: float | None, time: float | None) -> None: ...

class ReconstructOptions:
    def __init__(self, output: str | os.PathLike[str], resolution: int | None, bounds: BoundingBox | None, steps: int | None, resumes: bool) -> None: ...

class ExportOptions:
    def __init__(self, language: Language, object: str | None, name: str, shadertoy: bool) -> None: ...

class RenderJobOptions:
    def __init__(self, output: str | os.PathLike[str], aov: Aov | None, denoise: DenoiseMethod | None, compare: str | None, ignores_compare: bool, time: float | None, frames: str | None, time_limit: float | None, samples_from: int | None, checkpoint_seconds: float, resumes: bool) -> None: ...

class TriangleMesh:
    def __init__(self, vertices: Annotated[NDArray[numpy.float32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], normals: Annotated[NDArray[numpy.float32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], triangles: Annotated[NDArray[numpy.uint32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], colors: Annotated[NDArray[numpy.float32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], coordinates: Annotated[NDArray[numpy.float32], dict(shape=(None, 2), order='C', device='cpu', writable=False)]) -> None: ...

    def take_vertices(self) -> NDArray[numpy.float32]: ...

    def take_normals(self) -> NDArray[numpy.float32]: ...

    def take_triangles(self) -> NDArray[numpy.uint32]: ...

    def take_colors(self) -> NDArray[numpy.float32]: ...

    def take_coordinates(self) -> NDArray[numpy.float32]: ...

class MeshInMemory:
    def __init__(self, mesh: TriangleMesh) -> None: ...

    def name(self) -> str: ...

def read_mesh(file: str | os.PathLike[str]) -> TriangleMesh: ...

def write_mesh(file: str | os.PathLike[str], mesh: TriangleMesh, unit: LengthUnit) -> None: ...

class Device:
    """A Vulkan device."""

    @property
    def index(self) -> int: ...

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> str:
        """
        'discrete GPU', 'integrated GPU', 'virtual GPU', 'software' or 'other'.
        """

    @property
    def driver(self) -> str: ...

    @property
    def vulkan_version(self) -> str: ...

    @property
    def why_unusable(self) -> str:
        """Empty if isograd can run on it."""

    @property
    def is_software(self) -> bool: ...

    @property
    def memory_bytes(self) -> int: ...

    def __repr__(self) -> str: ...

class Field:
    """A field of a type."""

    @property
    def name(self) -> str: ...

    @property
    def type(self) -> str: ...

    @property
    def default_value(self) -> str:
        """As TOML; empty if there is none."""

    @property
    def is_required(self) -> bool: ...

    @property
    def range(self) -> list[float] | None:
        """The usual values."""

    @property
    def limits(self) -> list[float] | None:
        """The valid values."""

    @property
    def differentiable(self) -> bool: ...

    @property
    def doc(self) -> str: ...

    def __repr__(self) -> str: ...

class Type:
    """A type that a scene can name."""

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> str:
        """'shape', 'material', 'texture' and so on."""

    @property
    def doc(self) -> str: ...

    @property
    def file(self) -> pathlib.Path: ...

    @property
    def line(self) -> int: ...

    @property
    def is_user(self) -> bool: ...

    @property
    def fields(self) -> list[Field]: ...

    @property
    def obstacle(self) -> str:
        """Why no scene can use it; empty if one can."""

    def __repr__(self) -> str: ...

class NumberType:
    """What the numbers at a path are."""

    @property
    def kind(self) -> NumberTypeKind: ...

    @property
    def shape(self) -> list[int]: ...

    @property
    def offset(self) -> int: ...

    @property
    def is_tensor(self) -> bool: ...

class CheckFinding:
    """A fault of a shape, or a note on it."""

    @property
    def object(self) -> str: ...

    @property
    def type(self) -> str: ...

    @property
    def kind(self) -> str:
        """'not-finite', 'wrong-gradient' and so on."""

    @property
    def fails(self) -> bool:
        """False for a note."""

    @property
    def parameter(self) -> str: ...

    @property
    def message(self) -> str: ...

    @property
    def mend(self) -> str: ...

    def __repr__(self) -> str: ...

class CheckResult:
    """
    What a check has found. It is true if it passed, and prints as its report.
    """

    @property
    def passed(self) -> bool: ...

    @property
    def findings(self) -> list[CheckFinding]: ...

    @property
    def json(self) -> str:
        """The report with all its figures, as `isograd check --json` prints it."""

    def __bool__(self) -> bool: ...

    def __repr__(self) -> str: ...

class RenderStatistics:
    """What a picture or a derivative cost."""

    @property
    def device_seconds(self) -> float:
        """By the device's own clock."""

    @property
    def bad_samples(self) -> int:
        """Dropped, as they were not finite."""

class HeldOutView:
    """How well a fit predicts a view that it has not seen."""

    @property
    def name(self) -> str: ...

    @property
    def psnr(self) -> float:
        """In decibels, on sRGB codes."""

    @property
    def object_psnr(self) -> float | None:
        """Inside its mask, if it has one."""

    def __repr__(self) -> str: ...

class FitResult:
    """How a fit went. It is true if the views match their targets."""

    @property
    def matches(self) -> bool: ...

    @property
    def parameters(self) -> dict[str, list[float]]:
        """The fitted numbers of each path."""

    @property
    def losses(self) -> list[float]:
        """At the start, and after each step."""

    @property
    def courses(self) -> dict[str, list[float]]:
        """Each single number, at the start and after each step."""

    @property
    def typical_error(self) -> float:
        """The root mean square of relative errors over blocks of pixels."""

    @property
    def worst_error(self) -> float: ...

    @property
    def held_out(self) -> list[HeldOutView]: ...

    @property
    def warnings(self) -> list[str]: ...

    @property
    def seconds(self) -> float:
        """By the clock, less compiling."""

    def __bool__(self) -> bool: ...

    def __repr__(self) -> str: ...

class MeshResult:
    @property
    def cell_size(self) -> float: ...

    @property
    def objects(self) -> list[str]: ...

    @property
    def mesh(self) -> TriangleMesh: ...

class ReconstructResult:
    @property
    def fit(self) -> FitResult: ...

    @property
    def mesh(self) -> MeshResult: ...

class Engine:
    def __init__(self, device: str, cache: str | os.PathLike[str] | None, lazy: bool) -> None: ...

    def device(self) -> Device: ...

    def compile_seconds(self) -> float: ...

    def compilations(self) -> int: ...

def version() -> str: ...

def devices() -> list[Device]: ...

def describe_types(engine: Engine, files: Sequence[str | os.PathLike[str]]) -> list[Type]: ...

def read_pixels(file: str | os.PathLike[str]) -> NDArray[numpy.float32]: ...

def write_pixels(file: str | os.PathLike[str], picture: Annotated[NDArray[numpy.float32], dict(shape=(None, None, None), order='C', device='cpu', writable=False)], display: DisplayOptions) -> None: ...

def encode_png(picture: Annotated[NDArray[numpy.float32], dict(shape=(None, None, None), order='C', device='cpu', writable=False)], display: DisplayOptions) -> bytes: ...

def render_files(engine: Engine, source: SceneSource, options: RenderJobOptions, observer: object) -> list[pathlib.Path]: ...

def paint(engine: Engine, file: str | os.PathLike[str], inputs: Sequence[Override], width: int, height: int, time: float, observer: object) -> NDArray[numpy.float32]: ...

def merge_renders(parts: Sequence[str | os.PathLike[str]], output: str | os.PathLike[str]) -> int: ...

def check_shapes(engine: Engine, source: SceneSource, options: CheckOptions, observer: object) -> CheckResult: ...

def reconstruct(engine: Engine, dataset: str | os.PathLike[str], options: ReconstructOptions, observer: object) -> ReconstructResult: ...

class Snapshot:
    """All that can be changed about a scene, to go back to."""

class LoadedScene:
    @staticmethod
    def load(engine: Engine, source: SceneSource, observer: object) -> LoadedScene: ...

    @staticmethod
    def from_slang(engine: Engine, slang: str, type: str, observer: object) -> LoadedScene: ...

    def save(self, file: str | os.PathLike[str]) -> None: ...

    def paths(self, under: str) -> list[str]: ...

    def get(self, path: str) -> list[float]: ...

    def number_type(self, path: str) -> NumberType | None: ...

    def text(self, path: str) -> str | None: ...

    def set(self, path: str, numbers: Sequence[float]) -> None: ...

    def tensor(self, path: str) -> NDArray[numpy.float32]: ...

    def set_tensor(self, path: str, values: Annotated[NDArray[numpy.float32], dict(order='C', device='cpu', writable=False)]) -> None: ...

    def set_time(self, seconds: float) -> None: ...

    def snapshot(self) -> Snapshot: ...

    def restore(self, snapshot: Snapshot) -> None: ...

    def replace(self, path: str, toml: str, observer: object) -> None: ...

    def remove(self, path: str, observer: object) -> None: ...

    def tone_mapping(self) -> ToneMapping: ...

    def warnings(self) -> list[str]: ...

    def statistics(self) -> RenderStatistics: ...

    def render(self, options: RenderOptions, observer: object) -> NDArray[numpy.float32]: ...

    def derivative(self, path: str, options: DerivativeOptions, observer: object) -> NDArray[numpy.float32]: ...

    def gradient(self, paths: Sequence[str], weights: Annotated[NDArray[numpy.float32], dict(shape=(None, None, None), order='C', device='cpu', writable=False)], sampling: Sampling, observer: object) -> dict[str, NDArray[numpy.float64]]: ...

    def distances(self, points: Annotated[NDArray[numpy.float32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], object: str | None, with_gradients: bool, observer: object) -> tuple[NDArray[numpy.float32], NDArray[numpy.float32]]: ...

    def distance_gradient(self, paths: Sequence[str], points: Annotated[NDArray[numpy.float32], dict(shape=(None, 3), order='C', device='cpu', writable=False)], weights: Annotated[NDArray[numpy.float32], dict(shape=(None,), order='C', device='cpu', writable=False)], object: str | None, observer: object) -> dict[str, NDArray[numpy.float64]]: ...

    def fit(self, options: str | os.PathLike[str], observer: object) -> FitResult: ...

    def check(self, options: CheckOptions, observer: object) -> CheckResult: ...

    def mesh(self, options: MeshOptions, observer: object) -> MeshResult: ...

    def export_shader(self, options: ExportOptions, observer: object) -> str: ...
