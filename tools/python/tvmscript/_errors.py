"""The package's exceptions."""

from __future__ import annotations


class Error(ValueError):
    """A value or a script that the library refuses. `code` is that of the same diagnostic."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code
