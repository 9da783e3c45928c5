"""The sections of `make games` for games on SDL2. Each says whether its goals are met."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
