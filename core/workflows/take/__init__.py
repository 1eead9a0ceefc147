"""Record an Arrangement take: one armed track, one empty range, a punch in and out."""
