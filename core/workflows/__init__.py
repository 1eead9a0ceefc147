"""Punchin's tools for Live.

Each workflow has two modules. `x` reads: arguments, what a plan binds, guards, the proposal, the
declaration. `x_machine` reads: data, what is seen, guards, facts, effects, the table, the receipt.
"""
