"""An mpi4py communicator, as the library takes it, and whole arrays from the ranks' parts."""

import ctypes
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from faceflux import extras
from faceflux.errors import InputError, MachineError
from faceflux.files import Array
from faceflux.library import library


def check_mpi_is_shared() -> None:
    """A communicator of another MPI would crash ours, which mpi4py has then not started."""
    if not library().faceflux_this_build().contents.has_mpi:
        raise MachineError(
            "this faceflux was built without MPI; install libopenmpi-dev, openmpi-bin and libmetis-dev, "
            "and build it again"
        )
    started = ctypes.c_int()
    library().MPI_Initialized(ctypes.byref(started))
    if not started:
        raise MachineError(
            "mpi4py uses another MPI than faceflux, or has not started it; build it for this one with "
            "`pip install --force-reinstall --no-binary mpi4py mpi4py`"
        )


class Ranks:
    """With no communicator, or one of a single rank, the part is the whole."""

    def __init__(self, comm: Any) -> None:
        self._comm: Any = None
        self.address: int | None = None
        if comm is None:
            return
        mpi = extras.load("mpi4py") and extras.load("mpi4py.MPI")
        if not isinstance(comm, mpi.Intracomm) or comm == mpi.COMM_NULL:
            raise InputError(f"comm must be an mpi4py communicator such as MPI.COMM_WORLD, not {comm!r}")
        if comm.size > 1:
            check_mpi_is_shared()
            self._comm, self.address = comm, mpi._addressof(comm)

    @property
    def are_several(self) -> bool:
        return self._comm is not None

    @property
    def have_ended(self) -> bool:
        return self.are_several and bool(extras.load("mpi4py.MPI").Is_finalized())

    def wait(self) -> None:
        if self.are_several:
            self._comm.Barrier()

    def require_agreement(self, parts: Callable[[], Iterable[Array]]) -> list[Array]:
        """The arrays, which all ranks must make alike. One rank's refusal is every rank's."""
        if not self.are_several:
            return list(parts())
        try:
            arrays = list(parts())
            own: object = [zlib.crc32(np.ascontiguousarray(array).data) for array in arrays]
        except InputError as refusal:
            own = refusal
        for other in (everyone := self._comm.allgather(own)):
            if isinstance(other, InputError):
                raise other
        if any(other != own for other in everyone):
            raise InputError("the ranks give different arrays; each must give the same values for all cells")
        return arrays

    def joined(self, part: Array) -> Array:
        """All ranks' rows, rank by rank."""
        shapes = self._comm.allgather(part.shape)
        whole = np.empty((sum(shape[0] for shape in shapes), *max(shapes)[1:]), part.dtype)
        self._comm.Allgatherv(part, (whole, [int(np.prod(shape)) for shape in shapes]))
        return whole

    def order_of(self, numbers: Array) -> Array:
        """What sorts joined rows by these numbers of theirs."""
        return np.argsort(self.joined(numbers), kind="stable")
