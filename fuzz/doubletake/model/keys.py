"""Keys, written as chords such as `Shift+Left`."""

import functools
import string

from ..support.errors import suggest

# What each key types on a US keyboard, without shift and with it.
_TYPED = {
    **{letter: letter.lower() + letter for letter in string.ascii_uppercase},
    **{f"D{digit}": f"{digit}{shifted}" for digit, shifted in enumerate(")!@#$%^&*(")},
    **{"QuestionMark": "?", "Space": " ", "Comma": ",<", "Period": ".>", "Slash": "/"},
    **{"Semicolon": ";:", "Quote": "'\"", "Minus": "-_", "Equal": "=+", "Backslash": "\\|"},
    **{"BracketLeft": "[{", "BracketRight": "]}", "Backquote": "`~"},
}
_CHORD_OF = {
    character: f"Shift+{code}" if shifted else code
    for code, characters in _TYPED.items()
    for shifted, character in enumerate(characters)
}
_CHARACTER_OF = {chord: character for character, chord in _CHORD_OF.items()}
IDLE_KEY = "Ctrl+Shift+D6"  # Nearly every game ignores it, so it stands for no key.
WAIT_KEY = "Ctrl+Alt+Shift+F12"  # The host types nothing for it, and only lets its time pass.
CODES = (
    *_TYPED,
    *(f"NumPad{digit}" for digit in range(10)),
    *(f"F{number}" for number in range(1, 13)),
    *("Up", "Down", "Left", "Right", "Enter", "Esc", "Tab", "Backspace"),
)
MODIFIERS = ("Ctrl", "Alt", "Shift")
_SIDED = ("Stick", "Shoulder", "X", "Y", "Trigger")
# What a player can hold or move in real time.
CONTROLS = (
    *CODES,
    *MODIFIERS,
    *("MouseLeft", "MouseMiddle", "MouseRight", "WheelUp", "WheelDown", "MouseX", "MouseY"),
    *(f"Pad{name}" for name in "A B X Y Back Guide Start Up Down Left Right".split()),
    *(f"Pad{side}{name}" for side in ("Left", "Right") for name in _SIDED),
)

# Clockwise, so that neighbours in this table are 45 degrees apart.
COMPASS = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}


@functools.lru_cache(maxsize=1024)
def canonical(chord: str) -> str:
    """Puts a chord's modifiers in the protocol's order. It raises ValueError if it is no key."""
    if chord in _CHORD_OF and chord not in CODES:
        raise ValueError(f"'{chord}' is not a key. Did you mean '{_CHORD_OF[chord]}'?")
    *modifiers, code = chord.split("+")
    for modifier in modifiers:
        if modifier not in MODIFIERS:
            raise ValueError(f"'{modifier}' is not a modifier. {suggest(modifier, MODIFIERS)}")
    if code not in CODES:
        raise ValueError(f"'{code}' is not a key. {suggest(code, CODES)}")
    return "+".join([name for name in MODIFIERS if name in modifiers] + [code])


def control(name: str) -> str:
    if name not in CONTROLS:
        raise ValueError(f"'{name}' is not a control. {suggest(name, CONTROLS)}")
    return name


def typing(text: str) -> tuple[str, ...]:
    """Returns the keys that type `text`, which is printable ASCII."""
    return tuple(_CHORD_OF[character] for character in text)


def typed_by(chord: str) -> str:
    """Returns the printable character that a key types, or "" if there is none."""
    return _CHARACTER_OF.get(chord, "")
