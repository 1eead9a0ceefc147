"""Model checks. Only running a random one loads Hypothesis, which the `check` extra installs."""

from .automation import check_automation
from .catalogue import check_catalogue
from .errors import Inapplicable, Violation
from .harness.world import WorldScenario
from .live import check_live
from .scenario import Scenario
from .search.report import Report
from .search.sets import generated_set
from .tables import check_table

__all__ = [
    "Inapplicable",
    "Report",
    "Scenario",
    "Violation",
    "WorldScenario",
    "check_automation",
    "check_catalogue",
    "check_live",
    "check_table",
    "generated_set",
]
