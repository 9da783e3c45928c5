"""Reads JSON and TOML into annotated types with typedload, and says where they do not fit.

`Annotated[str, read]` passes a value through `read`, which raises ValueError or TypeError to refuse
it. If a field has another name in the file, `metadata["name"]` gives that; None keeps it out.

typedload by itself would take a text for a list of its letters, and its errors differ between the
versions in Debian 12 and 13. The handlers here mend both.
"""

import dataclasses
from types import NoneType
from typing import Annotated, Any, Callable, Mapping, TypeVar, get_args, get_origin

from typedload import datadumper, dataloader
from typedload.exceptions import AnnotationType, TypedloadException, TypedloadValueError

T = TypeVar("T")
Conversions = Mapping[type, Callable[[Any], Any]]  # For types that are stored as something else.


@dataclasses.dataclass
class Misfit(ValueError):
    """A value in the file that does not fit its type."""

    path: str  # Such as "keys.north".
    value: Any
    wanted: Any  # The type.
    problem: str = ""  # The message of the `read` function that refused it.
    unknown: str = ""  # A key of `value` that `wanted` lacks.

    def __str__(self) -> str:
        if self.problem:
            return f"'{self.path}': {self.problem}" if self.path else self.problem
        if dataclasses.is_dataclass(self.wanted) and isinstance(self.value, dict):
            for name, field in fields_of(self.wanted).items():
                is_required = field.default is field.default_factory is dataclasses.MISSING
                if is_required and name not in self.value:
                    path = f"{self.path}.{name}" if self.path else name
                    return f"'{path}' is missing"
        return f"'{self.path}' has the wrong type"


class _Refusal(TypedloadValueError):
    pass


class _UnknownKey(TypedloadValueError):
    pass


def fields_of(kind: Any) -> dict[str, "dataclasses.Field[Any]"]:
    """Returns a dataclass's fields by their names in the file."""
    named = {field.metadata.get("name", field.name): field for field in dataclasses.fields(kind)}
    return {name: field for name, field in named.items() if name}


def _through(read: Callable[[Any], Any], value: Any, kind: Any) -> Any:
    try:
        return read(value)
    except ValueError as error:
        raise _Refusal(str(error), value=value, type_=kind) from None
    except TypeError:
        raise TypedloadValueError("", value=value, type_=kind) from None


def _use_file_name(error: TypedloadException, holder: Any) -> None:
    """Makes the error's trace call the field of `holder` that failed by its name in the file."""
    annotation = error.trace[0].annotation if error.trace else None
    if annotation and annotation.annotation_type is AnnotationType.FIELD:
        names = {field.name: name for name, field in fields_of(holder).items()}
        renamed = annotation._replace(value=names.get(str(annotation.value), ""))
        error.trace[0] = error.trace[0]._replace(annotation=renamed)


def _loader(conversions: Conversions, closed: bool) -> Any:
    loader: Any = dataloader.Loader(basiccast=False)
    usual: Any = dataloader.Loader()

    def guarded(shapes: Any, _: Any, value: Any, kind: Any) -> Any:
        if not isinstance(value, shapes):  # Text would pass for a list of its letters.
            raise TypedloadValueError("", value=value, type_=kind)
        return usual.handlers[usual.index(kind)][1](loader, value, kind)

    def record(_: Any, value: Any, kind: Any) -> Any:
        if closed and isinstance(value, dict):
            for key in value.keys() - fields_of(kind).keys():
                raise _UnknownKey(key, value=value, type_=kind)
        try:
            return guarded(dict, _, value, kind)
        except TypedloadException as error:
            _use_file_name(error, kind)
            raise

    def annotated(_: Any, value: Any, kind: Any) -> Any:
        base, read = get_args(kind)[0], get_args(kind)[-1]
        return _through(read, loader.load(value, base), kind)

    def real(_: Any, value: Any, kind: Any) -> Any:
        if type(value) is int:
            return _through(float, str(value), kind)
        return guarded(float, _, value, kind)

    loader.handlers[:0] = [
        (lambda kind: get_origin(kind) is Annotated, annotated),
        (conversions.__contains__, lambda _, value, kind: _through(conversions[kind], value, kind)),
        (lambda kind: kind is float, real),
        (lambda kind: get_origin(kind) in (list, tuple), lambda *all: guarded((list, tuple), *all)),
        (dataclasses.is_dataclass, record),
    ]
    return loader


def load(kind: type[T], data: Any, conversions: Conversions = {}, closed: bool = False) -> T:
    """Builds a `kind` from `data`, or raises Misfit. `closed` refuses keys that the type lacks."""
    try:
        value: T = _loader(conversions, closed).load(data, kind)
        return value
    except TypedloadException as caught:
        error, trace = caught, caught.trace
        # An optional value has two errors. That it is not None is never the one that matters.
        while error.exceptions:
            error = max(error.exceptions, key=lambda e: e.type_ is not NoneType)
            trace = trace + error.trace
        # Only a trace's annotations mean the same in every version of typedload.
        notes = [item.annotation for item in trace if item.annotation]
        keys = [str(note.value) for note in notes if note.annotation_type is AnnotationType.FIELD]
        path = ".".join(filter(None, keys))
        problem = error.args[0] if isinstance(error, _Refusal) else ""
        unknown = error.args[0] if isinstance(error, _UnknownKey) else ""
        raise Misfit(path, error.value, error.type_, problem, unknown) from None


def dump(value: Any, conversions: Conversions = {}) -> Any:
    dumper: Any = datadumper.Dumper(hidedefault=False)
    dumper.handlers.insert(
        0, (lambda v: type(v) in conversions, lambda _, v, *__: conversions[type(v)](v))
    )
    return dumper.dump(value)
