"""Model checks. Only running a random one loads Hypothesis, which the `check` extra installs.

A map, in reading order:

Any engine
    errors       the invariants' names, and how a check fails
    auditor      judges an engine from outside, by its wire and its disk
    stage        the engine's process on virtual time: ticks, crashes, restarts
    bench        a stage with two clients, and the steps that plan, confirm and settle
Live, judged without the workflows' code
    truth        what is really so in the simulator
    orders       what each tool may write; continued in edit_orders and timed_orders
    witness      the auditor that holds each native call against those orders
    scenario     `Scenario`: the bench on a simulated Live
The random search
    script       steps as values, to play, print and shrink
    report       what a search reached
    search       the Hypothesis machine, which picks moves of a few steps each
    mishaps      moves for any engine: faults of the wire, the disk and the process
    moves        moves for Live, with arguments from requests and a person from meddling
    sets         generated Sets
The checks
    live         `check_live`: the search, on Live
    automation   `check_automation`: your function, under each single fault
    tables       `check_table`: every case of one machine's table
    catalogue    `check_catalogue`: the search, on your machines; its bench is in worlds
"""

from .automation import check_automation
from .catalogue import check_catalogue
from .errors import Inapplicable, Violation
from .live import check_live
from .report import Report
from .scenario import Scenario
from .sets import generated_set
from .tables import check_table
from .worlds import WorldScenario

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
