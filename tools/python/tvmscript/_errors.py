"""Diagnostics, and the package's exceptions."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._core import Span


class Diagnostic:
    """One finding. `str` gives it as the program prints it, with an excerpt."""

    def __init__(
        self,
        code: str,
        severity: str,
        message: str,
        span: Span,
        related: list[tuple[Span, str]],
        text: str,
    ) -> None:
        #: The rule's name, such as `undefined-name`.
        self.code = code
        #: `error`, `warning` or `note`.
        self.severity = severity
        self.message = message
        self.span = span
        #: Other places that explain it, each with a message.
        self.related = related
        self._text = text

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    def __repr__(self) -> str:
        heading = self._text.partition("\n")[0]
        return f"<{heading}>"


class Error(ValueError):
    """A value or a script that the library refuses. `code` is that of the same diagnostic."""

    __module__ = "tvmscript"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class ScriptError(Error):
    """A script has errors. The message shows each at its file and line."""

    __module__ = "tvmscript"

    def __init__(
        self, message: str, code: str = "", diagnostics: Sequence[Diagnostic] = ()
    ) -> None:
        super().__init__(message, code)
        self.diagnostics = list(diagnostics)
