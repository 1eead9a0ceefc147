"""Punchin's tools for Live.

Each workflow is a folder with the same four files, which read in this order:

- `state`: what a run knows, and what it sees.
- `plan`: the arguments, what a plan binds, what refuses it, and the proposal.
- `machine`: conditions, effects, facts, and the table that joins them.
- `tools`: observing, the receipt, and the declarations.

A part that outgrows its file has its own beside it, such as `take/conditions`. The smaller writes
in `steps` share one machine.
"""
