"""Content that is fetched a megabyte at a time, as a seekable file."""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import IO, Any

CHUNK = 2**20


def open_chunks(size: int, fetch: Callable[[int], bytes]) -> IO[bytes]:
    """`fetch` gives the chunk of that number. Only a few are in memory at a time."""
    return io.BufferedReader(_Chunks(size, fetch))


class _Chunks(io.RawIOBase):
    def __init__(self, size: int, fetch: Callable[[int], bytes]) -> None:
        self.size = size
        self.position = 0
        self.chunk = lru_cache(maxsize=4)(fetch)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self.position, self.size)[whence]
        if position < 0:
            raise OSError("Cannot seek before the start of a file.")
        self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.size:
            return 0
        number, offset = divmod(self.position, CHUNK)
        piece = self.chunk(number)[offset : offset + len(buffer)]
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)
