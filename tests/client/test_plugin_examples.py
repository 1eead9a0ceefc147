import re
from pathlib import Path

import pytest

from punchin.testing.checks import Scenario

PAGE = (Path(__file__).parents[2] / "docs" / "testing.md").read_text("utf-8")
SECTION = PAGE.partition("## The pytest plugin")[2].partition("\n## ")[0]


@pytest.mark.parametrize("name", re.findall(r"^def (test_\w+)", SECTION, re.M))
def test_the_manuals_own_tests_pass(name):
    examples = {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", SECTION, re.M | re.S)), examples)

    with Scenario() as scenario:
        examples[name](scenario.clients[0], scenario)
