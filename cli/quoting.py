"""Quoting that sh, cmd and PowerShell all read alike.

All three pass on what is in double quotes, except for a few characters that no one way of quoting
gets past them all. A line with any of those spells them as escapes, which Punchin itself decodes.
"""

import re
from collections.abc import Sequence

ESCAPED = "--escaped"

_BARE = re.compile(r"[A-Za-z0-9_./:=+-]+")
# PowerShell takes typographic quotes for real ones.
_SPECIAL = '"$`%!\u201c\u201d\u201e'


def joined(words: Sequence[str]) -> str:
    """Punchin's arguments, as a shell must be given them."""
    if not all(map(_survives_quotes, words)):
        words = [ESCAPED, *map(_escaped, words)]
    return " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)


def unescaped(word: str) -> str:
    return word.encode("latin-1", "backslashreplace").decode("unicode_escape")


def _survives_quotes(word: str) -> bool:
    backslashes_survive = "\\\\" not in word and not word.endswith("\\")
    return backslashes_survive and not any(map(_is_special, word))


def _is_special(character: str) -> bool:
    return character in _SPECIAL or not character.isprintable()


def _escaped(word: str) -> str:
    return "".join(_escape(each) if each == "\\" or _is_special(each) else each for each in word)


def _escape(character: str) -> str:
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
