"""Turns NumPy arrays into an entry of the cache and back, without pickle."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


def packed(*arrays: NDArray[Any]) -> bytes:
    stream = io.BytesIO()
    for array in arrays:
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def arrays_in(data: bytes) -> Iterator[NDArray[Any]]:
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        yield np.load(stream, allow_pickle=False)
