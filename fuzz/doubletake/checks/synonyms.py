"""Signatures that stand for one cause, although different settings bring it about."""

from ..model.cause import Signature

# Memory that was never set may hold a stale pointer, so its bug can seem to need other addresses.
# A bug that does depend on their order is shown by `Heap.isolate`, and is ("heap", "addresses").
_USUAL: dict[Signature, Signature] = {
    ("heap contents",): ("heap", "contents"),
    ("heap addresses",): ("heap", "contents"),
    ("heap stack",): ("heap", "stack"),
}


def usual(signature: Signature) -> Signature:
    return signature[:1] + _USUAL.get(signature[1:], signature[1:])
