"""One key that a person pressed, as the game noted it in the replay."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    key: str
    delay_ms: int  # The time since the key before.
    screen: tuple[int, int] | None
    step: int  # The step of the last checkpoint before the key.
