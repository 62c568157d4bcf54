"""The fields of each step that a run wrote, on its cells or on one of its boundaries."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from faceflux.errors import unknown_name
from faceflux.files import Array, open_hdf, path_of_step, read_dataset
from faceflux.tables import Arrays, data_frame

if TYPE_CHECKING:
    from faceflux.geometry import Mesh, Surface


class Heading(NamedTuple):
    time: float
    widths: dict[str, int]


class Frame(Arrays):
    """One step's fields by name, each read when asked for: [cell] or [cell, 3], as precise as the file."""

    def __init__(self, path: Path, step: int, place: "Mesh | Surface") -> None:
        self.path, self.step, self._place = path, step, place

    @cached_property
    def _heading(self) -> Heading:
        with open_hdf(self.path) as file:
            widths = {name: dataset.shape[1] if dataset.ndim == 2 else 1 for name, dataset in file.items()}
            return Heading(float(file.attrs["time"]), widths)

    @property
    def time(self) -> float:
        return self._heading.time

    @property
    def vectors(self) -> list[str]:
        """The fields that have three components."""
        return [name for name, width in self._heading.widths.items() if width > 1]

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise unknown_name("field", name, self, self._place.ADVICE)
        return read_dataset(self.path, name, self._place.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._heading.widths)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each cell or face: its centre, its size and its fields."""
        return data_frame({**self._place.columns(), **self})

    def to_pyvista(self) -> Any:
        """The mesh or the surface, with the fields as its cell data."""
        shape = self._place.to_pyvista()
        shape.cell_data.update(dict(self))
        shape.field_data["TimeValue"] = [self.time]
        shape.set_active_scalars(next((name for name in self if name not in self.vectors), None))
        return shape

    def __repr__(self) -> str:
        return f"<faceflux.Frame of step {self.step}, t = {self.time:.9g}: {', '.join(self)}>"


class Frames(Sequence[Frame]):
    """In the order of their steps, as they were when this was made."""

    def __init__(self, folder: Path, steps: list[int], place: "Mesh | Surface") -> None:
        self._folder, self._steps, self._place = folder, steps, place

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> "Frames": ...

    def __getitem__(self, index: int | slice) -> "Frame | Frames":
        if isinstance(index, slice):
            return Frames(self._folder, self._steps[index], self._place)
        if isinstance(index, str):
            raise TypeError(f"choose a frame first, as in frames[-1]['{index}']")
        if not -len(self) <= index < len(self):
            advice = "; at_step finds one by its step" if self else ""
            raise IndexError(f"{self._folder} has {len(self)} frames, so none is number {index}{advice}")
        step = self._steps[index]
        return Frame(path_of_step(self._folder, step, ".h5"), step, self._place)

    @property
    def steps(self) -> list[int]:
        return list(self._steps)

    @property
    def times(self) -> Array:
        return np.array([frame.time for frame in self], np.float64)

    def at_step(self, step: int) -> Frame:
        if step not in self._steps:
            nearest = min(self._steps, key=lambda it: abs(it - step), default="none")
            raise KeyError(f"there is no frame of step {step}; the nearest is {nearest}")
        return self[self._steps.index(step)]

    def at_time(self, time: float) -> Frame:
        """The frame that is nearest in time."""
        ascending = Frames(self._folder, sorted(self._steps), self._place)
        later = bisect_left(ascending, time, key=lambda frame: frame.time)
        around = ascending[max(later - 1, 0)], ascending[min(later, len(self) - 1)]
        return min(around, key=lambda frame: abs(frame.time - time))

    def __repr__(self) -> str:
        span = f", from step {self._steps[0]} to {self._steps[-1]}" if self else ""
        return f"<faceflux.Frames: {len(self)}{span}>"
