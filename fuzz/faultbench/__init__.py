"""Judges doubletake by the faults that it finds in comedown. The harness never imports this."""

from .catalogue import Patch
from .planting import plant

__all__ = ["Patch", "plant"]
