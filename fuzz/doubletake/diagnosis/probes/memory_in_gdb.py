"""Runs in gdb. Lists every value that a game's variables lead to, by way of its debug info."""

from __future__ import annotations

import contextlib
import functools
import re
import struct
import sys
from collections import deque
from operator import attrgetter
from typing import Any, Iterator, NamedTuple

import gdb

from .doubletake_in_gdb import describe, do, frames, is_games

MAX_LEAVES = 150_000
MAX_ELEMENTS = 4096  # Behind one pointer.
MAX_SPELLED = 1024  # An array with more values than this, and no pointer, is one value.
MAX_BYTES = 1 << 20  # Of one value.
_RECORDS = gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION
_POINTERS = gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF
_COUNTER = re.compile(r"(^|_|[a-z](?=[A-Z]))(count|len|length|size|num|n|cap|capacity)(_|$)", re.I)
_HANDLES = "dt_", "_IO_", "SDL_"
_SOURCE_SUFFIXES = ".c", ".cc", ".cpp", ".cxx"

Place = tuple[str, int, str]  # A file, a line and the file's whole path.
Member = tuple[str, str, int, str]  # "type.member" or a variable, and a place near its declaration.
NOWHERE = "", 0, ""


class Slot(NamedTuple):
    """A value within a type."""

    path: str
    offset: int
    type: Any
    members: tuple[Member, ...]  # That lead to it, outermost first.
    counter: Slot | None = None  # For a pointer: what counts its elements, or points past them.

    def within(self, path: str, offset: int, *members: Member) -> Slot:
        counter = self.counter and self.counter._replace(offset=offset + self.counter.offset)
        inner = (*members, *self.members)
        return Slot(path + self.path, offset + self.offset, self.type, inner, counter)

    def bytes_in(self, whole: bytes) -> bytes:
        return whole[self.offset : self.offset + self.type.sizeof]


_layouts: dict[tuple[str, int], list[Slot]] = {}


def _place(symbol: Any) -> Place:
    return symbol.symtab.filename, symbol.line, symbol.symtab.fullname()


def _declaration(name: str) -> Place:
    for domain in (gdb.SYMBOL_STRUCT_DOMAIN, gdb.SYMBOL_VAR_DOMAIN):
        for look_up in (gdb.lookup_static_symbol, gdb.lookup_global_symbol):
            if (symbol := look_up(name, domain)) and symbol.symtab:
                return _place(symbol)
    return NOWHERE


def _counter(pointer: Slot, siblings: list[Slot]) -> Slot | None:
    """A guess by name. A table of pointers may have holes, so its capacity is what counts."""
    if pointer.path.endswith("._M_start"):
        return next((slot for slot in siblings if slot.path.endswith("._M_finish")), None)
    stem, sparse = pointer.path[1:].rstrip("s"), pointer.type.target().code in _POINTERS
    numbers = [slot for slot in siblings if slot.type.code == gdb.TYPE_CODE_INT]
    counters = [slot for slot in numbers if _COUNTER.search(slot.path[1:])]
    own = [slot for slot in counters if stem in slot.path]
    plain = [slot for slot in counters if _COUNTER.fullmatch(slot.path[1:])]
    fitting = [slot for slot in own or plain if ("cap" in slot.path) == sparse]
    return next(iter(fitting or own or plain), None)


def _record_layout(kind: Any) -> list[Slot]:
    name, plain = kind.unqualified().name or "", kind.strip_typedefs()
    where = _declaration(plain.name or name) if name else NOWHERE
    fields: list[Any] = [
        field for field in plain.fields() if getattr(field, "bitpos", None) is not None
    ]
    if plain.code == gdb.TYPE_CODE_UNION:
        fields = sorted(fields, key=attrgetter("type.sizeof"))[-1:]
    slots: list[Slot] = []
    direct: list[Slot] = []
    for field in fields:
        offset = field.bitpos // 8
        if field.bitsize:  # Its whole unit, which other bit fields share.
            offset -= offset % field.type.sizeof
        if field.is_base_class or not field.name:
            slots += [slot.within("", offset) for slot in layout(field.type)]
            continue
        member = f"{name}.{field.name}".lstrip("."), *where
        for slot in layout(field.type):
            (slots if slot.path else direct).append(slot.within(f".{field.name}", offset, member))
    for slot in direct:
        counted = slot.type.code == gdb.TYPE_CODE_PTR
        slots.append(slot._replace(counter=_counter(slot, direct)) if counted else slot)
    return sorted(slots, key=lambda slot: slot.offset)


def _array_layout(element: Any, count: int) -> list[Slot]:
    each = layout(element)
    bulky = count * len(each) > MAX_SPELLED or element.sizeof == 1
    if bulky and not any(slot.type.code in _POINTERS for slot in each):
        return [Slot("", 0, element.array(count - 1), ())]
    places = range(min(count, MAX_ELEMENTS))
    return [slot.within(f"[{n}]", n * element.sizeof) for n in places for slot in each]


def layout(kind: Any) -> list[Slot]:
    """The values of a type, without its padding."""
    plain = kind.strip_typedefs()
    if not plain.sizeof or (kind.unqualified().name or "").startswith(_HANDLES):
        return []
    if plain.code == gdb.TYPE_CODE_ARRAY:
        return _array_layout(plain.target(), plain.sizeof // plain.target().sizeof)
    if plain.code not in _RECORDS:
        return [Slot("", 0, plain, ())]
    if not kind.unqualified().name:
        return _record_layout(kind)
    if (key := (str(kind), kind.sizeof)) not in _layouts:
        _layouts[key] = _record_layout(kind)
    return _layouts[key]


def _number(raw: bytes, kind: Any) -> int:
    signed = kind.code not in _POINTERS and not str(kind).startswith(("unsigned", "long unsigned"))
    return int.from_bytes(raw, sys.byteorder, signed=signed)


def _shown(raw: bytes, kind: Any) -> str:
    if kind.code == gdb.TYPE_CODE_FLT and len(raw) <= 8:
        return f"{struct.unpack('f' if len(raw) == 4 else 'd', raw)[0]:.9g}"
    if kind.code == gdb.TYPE_CODE_ARRAY or kind.code in _POINTERS or len(raw) > 8:
        return "(set)" if any(raw) else "0"
    return str(_number(raw, kind))


def _is_constant(kind: Any) -> bool:
    while kind.strip_typedefs().code == gdb.TYPE_CODE_ARRAY:
        kind = kind.strip_typedefs().target()
    return str(kind) == str(kind.const())


def _symbol_table(path: str) -> Any:
    """gdb 16 refuses to decode a line that has no code, but `list` takes any line."""
    quote = '"' if "'" in path else "'"
    with contextlib.suppress(gdb.error):  # The source may be gone. It is selected all the same.
        do(f"list {quote}{path}{quote}:1,1")
    with contextlib.suppress(gdb.error):
        return gdb.decode_line()[1][0].symtab
    return None


def _own_sources() -> Iterator[Any]:
    listing = gdb.execute("info sources", to_string=True) or ""
    for path in dict.fromkeys(re.split(r", (?=/|\.\.?/)|\n", listing)):
        if path.startswith("/") and path.endswith(_SOURCE_SUFFIXES):
            table = _symbol_table(path)
            if table and is_games(table):
                yield table


def _line_starts(table: Any) -> set[int]:
    """gdb 13 crashes if it is made to go through the lines of a file that holds only data."""
    lines = table.linetable()
    try:
        lines.has_line(1)
    except RuntimeError:
        return set()
    return {entry.pc for entry in lines}


def _statics() -> Iterator[tuple[str, Any]]:
    """Globals, and the statics of files and of functions."""
    for table in _own_sources():
        blocks = {("", n): b for n, b in enumerate((table.global_block(), table.static_block()))}
        for start in _line_starts(table):
            block, inner = gdb.block_for_pc(start), []
            while block and not (block.is_static or block.is_global):
                inner.append(block)
                if function := block.function:
                    blocks.update({(f"{function.name}.", b.start + b.end): b for b in inner})
                    inner = []
                block = block.superblock
        for (owner, _), block in blocks.items():
            for symbol in block:
                if symbol.addr_class == gdb.SYMBOL_LOC_STATIC and not _is_constant(symbol.type):
                    yield owner + symbol.name, symbol


@functools.cache
def _statics_of(process: int) -> dict[str, Any]:
    return dict(_statics())


def _roots() -> Iterator[tuple[str, Any, Any]]:
    """Each with its symbol and its value. The locals are those of the functions that wait."""
    for name, symbol in _statics_of(gdb.selected_inferior().pid).items():
        with contextlib.suppress(gdb.error):
            yield name, symbol, symbol.value()
    for frame in reversed([*frames()]):
        block = frame.block() if describe(frame)["file"] else None
        while block:
            for symbol in (symbol for symbol in block if symbol.needs_frame):
                with contextlib.suppress(gdb.error):
                    yield f"{frame.name()}::{symbol.name}", symbol, symbol.value(frame)
            block = None if block.function else block.superblock


class _Listing:
    def __init__(self) -> None:
        self.leaves: dict[str, list[Any]] = {}
        self.chains: dict[tuple[Member, ...], int] = {}
        self.waiting: deque[tuple[str, int, list[Slot], tuple[Member, ...]]] = deque()
        self._seen: set[int] = set()

    def follow(self, path: str, address: int, target: Any, count: int | None) -> None:
        """What a pointer leads to. With no count it is one record, or else of no interest."""
        if count is None and target.strip_typedefs().code in _RECORDS:
            self.waiting.append((path, address, layout(target), ()))
        elif count and 0 < count <= MAX_ELEMENTS and target.sizeof > 1:
            self.waiting.append((path, address, _array_layout(target, count), ()))

    def add(self, path: str, address: int, slots: list[Slot], outer: tuple[Member, ...]) -> None:
        size = max((slot.offset + slot.type.sizeof for slot in slots), default=0)
        if not address or not 0 < size <= 16 * MAX_BYTES or address + slots[0].offset in self._seen:
            return
        whole = bytes(gdb.selected_inferior().read_memory(address, size))
        for slot in (slot for slot in slots if slot.type.sizeof <= MAX_BYTES):
            raw, kind, pointer = slot.bytes_in(whole), slot.type, slot.type.code in _POINTERS
            chain = self.chains.setdefault(outer + slot.members, len(self.chains))
            self._seen.add(at := address + slot.offset)
            self.leaves[path + slot.path] = [
                at,
                "" if pointer else raw.hex(),
                _shown(raw, kind),
                chain,
            ]
            if pointer and (to := _number(raw, kind)):
                count = slot.counter and _number(slot.counter.bytes_in(whole), slot.counter.type)
                if count and slot.counter and slot.counter.type.code in _POINTERS:
                    count = (count - to) // max(1, kind.target().sizeof)
                self.follow(path + slot.path, to, kind.target(), count)


def memory() -> dict[str, Any]:
    """As diagnosis/blame/memory.py reads it. An object belongs to the shortest path to it."""
    listing = _Listing()
    for name, symbol, value in _roots():
        with contextlib.suppress(gdb.error):
            variable = name, *_place(symbol)
            if value.address is not None:
                listing.waiting.append((name, int(value.address), layout(value.type), (variable,)))
            elif (kind := value.type.strip_typedefs()).code == gdb.TYPE_CODE_PTR:  # In a register.
                listing.follow(name, int(value), kind.target(), None)
    while listing.waiting and len(listing.leaves) < MAX_LEAVES:
        with contextlib.suppress(gdb.error, OverflowError):  # A wild pointer.
            listing.add(*listing.waiting.popleft())
    return {"leaves": listing.leaves, "chains": [*listing.chains]}
