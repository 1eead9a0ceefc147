"""The declarations in the tutorial, which tests run as they stand or with one thing changed."""

import re
from pathlib import Path
from types import SimpleNamespace

_PAGE = Path(__file__).parents[2] / "docs" / "own-machine.md"
_BLOCKS = re.findall(r"```python\n(.*?)```", _PAGE.read_text("utf-8"), re.S)
DECLARATION = _BLOCKS[0] + next(block for block in _BLOCKS if "class Fogger" in block)


def declared(old="", new=""):
    assert old in DECLARATION
    names = {"__name__": __name__}
    exec(DECLARATION.replace(old, new), names)
    return SimpleNamespace(**names)
