"""Reading scripts without running them."""

from __future__ import annotations

import os

from . import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

    from ._errors import Diagnostic
    from .nodes import IRModule, PrimFunc, RelaxFunction

    Path = str | os.PathLike[str]


class Definition:
    """One `@I.ir_module`, `@T.prim_func` or `@R.function` of a file."""

    def __init__(
        self,
        name: str,
        span: _core.Span,
        ir: IRModule | PrimFunc | RelaxFunction | None,
        is_whole: bool,
        diagnostics: list[Diagnostic],
        unknowns: list[tuple[_core.Span, str]],
    ) -> None:
        #: With the functions and classes around it: `make.kernel`.
        self.name = name
        self.span = span
        #: The module or function, as far as it is known; None if nothing could be built.
        self.ir = ir
        #: Whether `ir` is what TVM would build: nothing in it is wrong or unknown.
        self.is_whole = is_whole
        self.diagnostics = diagnostics
        #: Each value that it needs and the file does not tell: where it comes from, and why.
        self.unknowns = unknowns

    def __repr__(self) -> str:
        return f"<{'' if self.is_whole else 'partial '}definition {self.name} at {self.span}>"


class ParsedFile:
    """The definitions of a file, in order. Indexing takes a position or a qualified name."""

    def __init__(
        self, tvm_version: str, definitions: list[Definition], diagnostics: list[Diagnostic]
    ) -> None:
        self.tvm_version = tvm_version
        self.definitions = definitions
        #: All of them, also those outside any definition.
        self.diagnostics = diagnostics

    def __len__(self) -> int:
        return len(self.definitions)

    def __iter__(self) -> Iterator[Definition]:
        return iter(self.definitions)

    def __getitem__(self, key: int | str) -> Definition:
        if isinstance(key, str):
            return {definition.name: definition for definition in self}[key]
        return self.definitions[key]

    def __repr__(self) -> str:
        return f"<parsed file with {self.definitions}>"


def literal(value: object) -> str:
    """`value` as `-D` would be given it."""
    if isinstance(value, (list, tuple)):
        items = "".join(f"{literal(item)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, float) and value - value != 0:
        if value == value:
            return "1e999" if value > 0 else "-1e999"
    elif value is None or isinstance(value, bool):
        return repr(value)
    elif isinstance(value, (int, float, str)):
        plain = int if isinstance(value, int) else float if isinstance(value, float) else str
        return plain.__repr__(value)
    elif type(value).__name__ in ("IntImm", "FloatImm"):
        constant: Any = value
        return f"T.{constant.dtype}({literal(constant.value)})"
    elif hasattr(value, "__index__"):
        return repr(value.__index__())
    raise TypeError(f"`defines` takes numbers, strings and containers of them, not {value!r}")


def options(
    version: str | None,
    name: str | int | None,
    defines: Mapping[str, object] | None,
    path: Path | bytes,
) -> tuple[str | None, str, dict[str, str], bytes]:
    values = {key: literal(value) for key, value in (defines or {}).items()}
    return version, "" if name is None else str(name), values, os.fsencode(path)


def parse(
    text: str | bytes,
    *,
    name: str | int | None = None,
    tvm_version: str | None = None,
    defines: Mapping[str, object] | None = None,
    filename: Path = "",
    dump: str | int = "",
) -> IRModule | PrimFunc | RelaxFunction:
    """The module or function that `name` chooses, or else the last one in `text`.

    `name` is `f`, `factory.f`, `Module.f` or a line number. `defines` gives values to a factory's
    parameters. With a `filename`, the text can import the other files of that file's project.
    `dump` chooses from a log, as `--pass` does.
    Raises `ScriptError` if the text has an error, or does not tell all of the definition.
    """
    return _core.parse(text, options(tvm_version, name, defines, filename), str(dump))


def parse_file(
    path: Path,
    *,
    tvm_version: str | None = None,
    defines: Mapping[str, object] | None = None,
    dump: str | int = "",
) -> ParsedFile:
    """Every outermost definition of a file, also those that are wrong or only partly known."""
    version, rows, diagnostics = _core.parse_file(
        options(tvm_version, None, defines, path), str(dump)
    )
    return ParsedFile(version, [Definition(*row) for row in rows], diagnostics)


def rule_names(rules: Iterable[str]) -> list[str]:
    return [name.strip() for name in rules.split(",")] if isinstance(rules, str) else list(rules)


def is_text(source: str | bytes) -> bool:
    """One line is a path, unless it is JSON: a notebook or a graph may need no more."""
    if isinstance(source, bytes):
        return b"\n" in source or b"\r" in source or source.startswith(b'{"')
    return "\n" in source or "\r" in source or source.startswith('{"')


def check(
    source: Path | bytes,
    *,
    tvm_version: str | None = None,
    defines: Mapping[str, object] | None = None,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    filename: Path = "",
) -> list[Diagnostic]:
    """What `tvmscript check --isolated` finds in a file, or in a text of several lines."""
    rules = None if select is None else rule_names(select), rule_names(ignore)
    if isinstance(source, (str, bytes)) and is_text(source):
        return _core.check(source, options(tvm_version, None, defines, filename), *rules)
    return _core.check(None, options(tvm_version, None, defines, source), *rules)


def format_source(
    text: str, *, line_length: int = 88, only_fmt_off: bool = False, filename: Path = ""
) -> str:
    """`text` with its definitions laid out, as by `tvmscript format --isolated -`.

    A `filename` tells a notebook or a Markdown page.
    """
    return _core.format(text, line_length, only_fmt_off, os.fsencode(filename))


def migrate(
    text: str,
    *,
    to: str | None = None,
    tvm_version: str | None = None,
    select: Iterable[str] = (),
    filename: Path = "",
) -> tuple[str, list[Diagnostic]]:
    """What `tvmscript migrate --isolated` makes of a text, and what it leaves to a person."""
    return _core.migrate(text, options(tvm_version, None, None, filename), to, rule_names(select))
