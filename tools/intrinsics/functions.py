"""The functions of the device namespaces: in src/dialect/device_intrinsics.cc, and in TVM."""

from __future__ import annotations

import importlib
import inspect
import re
from pathlib import Path
from typing import Any

# Device intrinsics that stand in no namespace.
LOOSE_FUNCTIONS = ("print_buffer", "tensormap_encode_tiled")
ROW = re.compile(r'^    (\w+)\("([\w.]+)"(?:, ("[^"]*"|kTakes\w+))?(.*)\),$', re.MULTILINE)
SHARED_SIGNATURE = re.compile(r'(kTakes\w+) =\s+("[^"]*");')
RELEASES = re.compile(r"Since\(k(\d+)\)|Until\(k(\d+)\)|Only\(k(\d+)\)")
PARAMETER_TYPE = re.compile(r": (\[[^]]*\]|\w+)")
# None where only the name can be compared.
Signatures = dict[str, str | None]


def in_table(source: Path, release: int) -> Signatures:
    text = source.read_text()
    shared = dict(SHARED_SIGNATURE.findall(text))
    signatures: Signatures = {}
    for maker, name, signature, rest in ROW.findall(text):
        since, until, only = (RELEASES.findall(rest) or [("", "", "")])[0]
        if not int(since or only or 0) <= release <= int(until or only or release):
            continue
        parameters = PARAMETER_TYPE.sub("", shared.get(signature, signature)[1:-1])
        if "kLeadingType" in rest or "kOptionalType" in rest:
            parameters = "dtype, " + parameters
        signatures[name] = None if maker == "Unmodelled" else parameters.replace(" = ", "=")
    return signatures


def parameters_of(function: Any) -> str | None:
    """None for a function that takes its arguments apart by itself."""
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "span"
    ]
    if parameters and parameters[0].name in ("args", "all_args") and len(parameters) <= 2:
        return None
    return str(inspect.Signature(parameters))[1:-1]


def collect(path: str, value: Any, signatures: Signatures) -> None:
    if callable(value):
        signatures[path] = parameters_of(value)
    if inspect.isfunction(value):
        return
    for name in dir(value):
        member = getattr(value, name)
        is_public = not name.startswith("_") or (name in vars(value) and not name.endswith("__"))
        if is_public and (callable(member) or is_namespace(member)):
            collect(f"{path}.{name}", member, signatures)


def is_namespace(value: Any) -> bool:
    return type(value).__name__.endswith("Namespace")


def in_tvm() -> Signatures:
    script = importlib.import_module("tvm.tirx.script")
    signatures: Signatures = {}
    for name in dir(script):
        value = getattr(script, name)
        if name == "ptx" and hasattr(value, "SINK"):
            # The other members are instructions.
            collect("ptx.addr", value.addr, signatures)
            collect("ptx.pred", value.pred, signatures)
        elif name in LOOSE_FUNCTIONS or (
            is_namespace(value) and "Scope" not in type(value).__name__
        ):
            collect(name, value, signatures)
    return signatures


def differences(ours: Signatures, theirs: Signatures) -> list[str]:
    lines = [
        f"only in TVM: T.{name}({theirs[name] or '...'})" for name in theirs if name not in ours
    ]
    lines += [f"only in the table: T.{name}" for name in ours if name not in theirs]
    for name, parameters in ours.items():
        if parameters is not None and theirs.get(name) not in (None, parameters):
            lines.append(f"T.{name} takes ({theirs[name]}), not ({parameters})")
    return lines
