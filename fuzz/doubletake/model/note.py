"""What a game noted of how a person played."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    key: str
    delay_ms: int  # Since the key before.
    screen: tuple[int, int] | None
    step: int  # Of the last checkpoint before it.
