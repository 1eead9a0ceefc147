"""Punchin's tools for Live.

A workflow reads in one order. Planning: arguments, what a plan binds, guards, the proposal, the
declaration. Running, in `x_machine`: data, what is seen, guards, effects, facts, the table, the
receipt. The `x_steps` modules declare simple writes, which all share `write_machine`.
"""
