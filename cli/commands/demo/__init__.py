"""`punchin demo`."""
