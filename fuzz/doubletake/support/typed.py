"""Reads JSON and TOML into annotated types, and says where they do not fit.

`Annotated[str, read]` passes a value through `read`, which raises ValueError or TypeError to refuse
it. A field whose name in the file is another has it in `metadata["name"]`, or None if it has none.
"""

import dataclasses
from types import NoneType
from typing import Annotated, Any, Callable, Mapping, TypeVar, get_args, get_origin

from typedload import datadumper, dataloader
from typedload.exceptions import TraceItem, TypedloadException, TypedloadValueError

T = TypeVar("T")
Conversions = Mapping[type, Callable[[Any], Any]]  # For types that are stored as something else.


@dataclasses.dataclass
class Misfit(ValueError):
    path: str  # Such as "keys.north".
    value: Any
    wanted: Any  # The type.
    problem: str = ""  # A reader's own words.
    unknown: str = ""  # A key of `value` that `wanted` lacks.

    def __str__(self) -> str:
        if self.problem:
            return f"'{self.path}': {self.problem}" if self.path else self.problem
        if dataclasses.is_dataclass(self.wanted) and isinstance(self.value, dict):
            for name, field in fields_of(self.wanted).items():
                if name not in self.value and field.default is field.default_factory:
                    return f"'{f'{self.path}.{name}'.lstrip('.')}' is missing"
        return f"'{self.path}' has the wrong type"


class _Refusal(TypedloadValueError):
    pass


class _UnknownKey(TypedloadValueError):
    pass


def fields_of(kind: Any) -> dict[str, "dataclasses.Field[Any]"]:
    """By their names in the file."""
    named = {field.metadata.get("name", field.name): field for field in dataclasses.fields(kind)}
    return {name: field for name, field in named.items() if name}


def _through(read: Callable[[Any], Any], value: Any) -> Any:
    try:
        return read(value)
    except ValueError as error:
        raise _Refusal(str(error)) from None
    except TypeError:
        raise TypedloadValueError("", value=value) from None


def _loader(conversions: Conversions, closed: bool) -> Any:
    loader: Any = dataloader.Loader(basiccast=False)
    usual: Any = dataloader.Loader()

    def guarded(shapes: Any, _: Any, value: Any, kind: Any) -> Any:
        if not isinstance(value, shapes):  # Text would pass for a list of its letters.
            raise TypedloadValueError("", value=value, type_=kind)
        if closed and dataclasses.is_dataclass(kind):
            for key in value.keys() - fields_of(kind).keys():
                raise _UnknownKey(key)
        return usual.handlers[usual.index(kind)][1](loader, value, kind)

    def annotated(_: Any, value: Any, kind: Any) -> Any:
        base, read = get_args(kind)[0], get_args(kind)[-1]
        return _through(read, loader.load(value, base))

    def real(_: Any, value: Any, kind: Any) -> Any:
        return _through(float, str(value)) if type(value) is int else guarded(float, _, value, kind)

    loader.handlers[:0] = [
        (lambda kind: get_origin(kind) is Annotated, annotated),
        (conversions.__contains__, lambda _, value, kind: _through(conversions[kind], value)),
        (lambda kind: kind is float, real),
        (lambda kind: get_origin(kind) in (list, tuple), lambda *all: guarded((list, tuple), *all)),
        (dataclasses.is_dataclass, lambda *all: guarded(dict, *all)),
    ]
    return loader


def _name(holder: TraceItem, part: TraceItem) -> str:
    name = part.annotation.value if part.annotation else None
    if dataclasses.is_dataclass(holder.type_):
        return next((k for k, field in fields_of(holder.type_).items() if field.name == name), "")
    return ""


def load(kind: type[T], data: Any, conversions: Conversions = {}, closed: bool = False) -> T:
    """Raises Misfit. `closed` refuses keys that the type does not have."""
    try:
        value: T = _loader(conversions, closed).load(data, kind)
        return value
    except TypedloadException as caught:
        error, trace = caught, caught.trace
        while error.exceptions:  # Of an optional value, what is wrong is never that it is not None.
            error = max(error.exceptions, key=lambda e: e.trace[0].type_ is not NoneType)
            trace = trace + error.trace
        path = ".".join(filter(None, map(_name, trace, trace[1:])))
        problem = error.args[0] if isinstance(error, _Refusal) else ""
        unknown = error.args[0] if isinstance(error, _UnknownKey) else ""
        raise Misfit(path, trace[-1].value, trace[-1].type_, problem, unknown) from None


def dump(value: Any, conversions: Conversions = {}) -> Any:
    dumper: Any = datadumper.Dumper(hidedefault=False)
    dumper.handlers.insert(
        0, (lambda v: type(v) in conversions, lambda _, v, *__: conversions[type(v)](v))
    )
    return dumper.dump(value)
