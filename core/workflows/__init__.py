"""Punchin's tools for Live.

Each workflow has these files, which read in this order:

- `x_plan`: the arguments, what a plan binds, what refuses it, and the proposal.
- `x_conditions`: what a run knows and sees, and the questions that its table asks.
- `x_machine`: effects, facts and the table.
- `x`: observing, the receipt, and the tools' declarations. The return's is `return_tracks`.

A part that outgrows its file has its own, such as `take_setup` or `note_selection`.
The `x_steps` modules declare simple writes, which all share `write_machine`.
"""
