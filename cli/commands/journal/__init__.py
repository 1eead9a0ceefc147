"""`punchin journal`."""
