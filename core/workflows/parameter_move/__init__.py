"""Move one of a track's parameters for a time. It is no feature: extensions make theirs from it."""
