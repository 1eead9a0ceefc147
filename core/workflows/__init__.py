"""Punchin's features for Live, one folder each. `catalogue` gathers them.

A folder's files read in this order. A small feature leaves some out, and a large one adds more.

- `plan`: the arguments, what a plan binds, what refuses it, and the proposal.
- `refusals`: its own codes.
- `state`: what a run knows, and what it sees.
- `machine`: conditions, effects, facts, and the table that joins them.
- `native`: its own reads and calls on Live's objects.
- `receipt` and `explanation`: what the caller and the journal say of a run.
- `tools`: observing, and the declarations.
- `feature`: all that the folder adds.
"""
