"""Objects between a parent and a child process, without holding the GIL while large arrays cross."""

import copyreg
import io
import pickle
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from core.base.handles import receive_file, send_file
from core.base.scratch import Scratch

_PIECE = 1 << 20
_kept: dict[type, object] = {}


class Pipe:
    """Of each type in `resident`, the far end keeps the last object sent, which then crosses only once.

    A `Scratch` crosses as an open file, whatever its size.
    """

    def __init__(self, connection: Connection, resident: tuple[type, ...] = ()) -> None:
        self.connection = connection
        self._reducers = copyreg.dispatch_table | dict.fromkeys(resident, self._reduce_resident)
        self._sent: dict[type, object] = {}

    def send(self, message: object) -> None:
        stream = io.BytesIO()
        buffers: list[pickle.PickleBuffer] = []
        files: list[Scratch] = []

        def reduce_file(file: Scratch) -> tuple[Any, ...]:
            files.append(file)
            return _passed, (len(files) - 1,)

        pickler = pickle.Pickler(stream, protocol=5, buffer_callback=buffers.append)
        pickler.dispatch_table = self._reducers | {Scratch: reduce_file}
        pickler.dump(message)
        views = [buffer.raw() for buffer in buffers]
        self.connection.send(
            (stream.getvalue(), [len(view) for view in views], [file.size for file in files])
        )
        for file in files:
            send_file(self.connection, file.descriptor)
        for view in views:
            for first in range(0, len(view), _PIECE):
                self.connection.send_bytes(view[first : first + _PIECE])

    def receive(self) -> Any:
        pickled, sizes, file_sizes = self.connection.recv()
        files = [Scratch(receive_file(self.connection), size) for size in file_sizes]
        buffers = [np.empty(size, np.uint8).data for size in sizes]
        for buffer in buffers:
            for first in range(0, len(buffer), _PIECE):
                self.connection.recv_bytes_into(buffer[first : first + _PIECE])
        return _Unpickler(pickled, buffers, files).load()

    def _reduce_resident(self, large: object) -> tuple[Any, ...]:
        if self._sent.get(type(large)) is large:
            return _recall, (type(large),)
        self._sent[type(large)] = large
        return _keep, (type(large), dict(vars(large)))


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, buffers: list[memoryview], files: list[Scratch]) -> None:
        super().__init__(io.BytesIO(pickled), buffers=buffers)
        self._files = files

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._files.__getitem__ if found is _passed else found


def _passed(index: int) -> Scratch:
    """Stands in a pickle for a file that came with it."""
    raise pickle.UnpicklingError(f"file {index} of this message can only come through a Pipe")


def _keep(kind: type, state: dict[str, object]) -> object:
    large: object = object.__new__(kind)
    _kept[kind] = large
    vars(large).update(state)
    return large


def _recall(kind: type) -> object:
    return _kept[kind]
