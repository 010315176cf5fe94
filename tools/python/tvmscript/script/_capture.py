"""A decorated function or class: its source, and the live names around it."""

from __future__ import annotations

import builtins
import linecache
import sys
from types import CodeType, FrameType, FunctionType
from typing import Any

from .. import _core
from .._errors import Error

# By file name: the lines that were parsed, and the result.
_files: dict[str, tuple[list[str], _core.LiveFile]] = {}


def users_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


def is_class_body(frame: FrameType) -> bool:
    return "__qualname__" in frame.f_locals and frame.f_locals is not frame.f_globals


def holds(outer: CodeType, inner: CodeType) -> bool:
    nested = (constant for constant in outer.co_consts if isinstance(constant, CodeType))
    return any(code is inner or holds(code, inner) for code in nested)


def live_file(filename: str, module_globals: dict[str, Any]) -> _core.LiveFile | None:
    linecache.checkcache(filename)
    lines = linecache.getlines(filename, module_globals)
    if lines and (filename not in _files or _files[filename][0] is not lines):
        _files[filename] = lines, _core.LiveFile(filename, "".join(lines))
    return _files[filename][1] if lines else None


class Names:
    """What a name means around a definition, as Python would find it."""

    def __init__(self, functions: list[FunctionType], frame: FrameType, is_class: bool) -> None:
        self.globals: dict[str, Any] = functions[0].__globals__ if functions else frame.f_globals
        self.locals: dict[str, object] = {}
        #: The closure's names that are not bound yet, which hide the globals all the same.
        self.empty: set[str] = set()
        # A closure lacks the names that only annotations use. The functions around it have them.
        inner = functions[0].__code__ if functions else frame.f_code
        outer: FrameType | None = frame
        while outer is not None:
            if outer.f_globals is self.globals and outer.f_locals is not self.globals:
                is_around = outer.f_code is inner or holds(outer.f_code, inner)
                if is_around and ((outer is frame and not is_class) or not is_class_body(outer)):
                    self.locals = {**outer.f_locals, **self.locals}
                    inner = outer.f_code
            outer = outer.f_back
        for function in functions:
            cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
            for name, cell in cells:
                try:
                    self.locals[name] = cell.cell_contents
                except ValueError:
                    self.empty.add(name)

    def freeze(self) -> None:
        """Keeps the globals that exist at the values that they have now."""
        hidden = self.empty
        self.locals = {**{k: v for k, v in self.globals.items() if k not in hidden}, **self.locals}

    def look_up(self, name: str) -> tuple[object, ...]:
        if name in self.empty:
            return ()
        for scope in (self.locals, self.globals, vars(builtins)):
            if name in scope:
                return (scope[name],)
        return ()

    def names(self) -> list[str]:
        return [name for name in (*self.locals, *self.globals) if isinstance(name, str)]


def functions_of(decorated: object) -> list[FunctionType]:
    members = vars(decorated).values() if isinstance(decorated, type) else [decorated]
    unwrapped = []
    for member in members:
        while isinstance(member, (staticmethod, FunctionType)) and hasattr(member, "__wrapped__"):
            member = member.__wrapped__
        unwrapped.append(member)
    return [member for member in unwrapped if isinstance(member, FunctionType)]


class Capture:
    def __init__(self, decorated: Any) -> None:
        frame = users_frame()
        self.is_in_class = is_class_body(frame)
        self.names = Names(functions_of(decorated), frame, isinstance(decorated, type))
        # A class does not know its line: that of a method serves, or else the caller's.
        places = [
            (function.__code__.co_filename, function.__code__.co_firstlineno)
            for function in functions_of(decorated)[:1]
        ]
        if isinstance(decorated, type):
            name = decorated.__name__
            places += [(frame.f_code.co_filename, row) for row in (frame.f_lineno, 0)]
        else:
            name = functions_of(decorated)[0].__code__.co_name
        for filename, row in places:
            file = live_file(filename, self.names.globals)
            code = file and _core.find_code(file, name, row, self.names)
            if file and code:
                self.file, self.code = file, code
                return
        filename, row = places[0]
        raise Error(
            f"{filename}:{row}: the source of `{name}` is not there to be read; put it in a file, "
            "or give its text to `tvmscript.parse`",
            "unreadable-file",
        )
