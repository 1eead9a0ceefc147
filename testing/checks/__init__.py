"""Model checks. Only running a random one loads Hypothesis, which the `check` extra installs."""

from .automation import check_automation
from .errors import Inapplicable, Violation
from .live import check_live
from .report import Report
from .scenario import Scenario
from .sets import generated_set
from .tables import check_table
from .worlds import WorldScenario, check_catalogue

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
