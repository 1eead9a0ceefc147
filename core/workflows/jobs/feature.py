"""All that jobs add to Punchin."""

from ... import Code, Feature, declared_in
from . import preparing, refusals, tools

FEATURE = Feature(
    name="jobs",
    tools=(tools.RUN_STEPS, tools.GET_JOB, tools.FINISH_JOB),
    codes=declared_in(Code, refusals),
    offer=preparing.offer,
)
