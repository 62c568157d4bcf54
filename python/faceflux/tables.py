"""Arrays by name, such as the history or a frame."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from faceflux import extras
from faceflux.errors import unknown_name
from faceflux.files import Array

WHOLE_NUMBERS = ("step", "limiting_cell")


class Arrays(Mapping[str, Array]):
    """Each look-up gives an array of the caller's own."""

    # Mapping's own would read every array, and then fail on their truth.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __contains__(self, name: object) -> bool:
        return any(name == known for known in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


def data_frame(arrays: Mapping[str, Array]) -> Any:
    """A vector gets a column for each axis."""
    columns: dict[str, Array] = {}
    for name, values in arrays.items():
        is_vector = values.ndim == 2
        columns |= {f"{name}_{x}": values[:, i] for i, x in enumerate("xyz")} if is_vector else {name: values}
    return extras.load("pandas").DataFrame(columns)


class Table(Arrays):
    """The columns of the history, or of a monitor's file."""

    def __init__(self, columns: Mapping[str, Array]) -> None:
        self._columns = columns

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise unknown_name("column", name, self)
        return self._columns[name].astype(np.int64 if name in WHOLE_NUMBERS else np.float64)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    @property
    def rows(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def to_pandas(self) -> Any:
        """A DataFrame with the same columns."""
        return data_frame(self)

    def __repr__(self) -> str:
        return f"<faceflux.Table of {self.rows} rows: {', '.join(self)}>"
