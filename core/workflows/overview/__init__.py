"""The whole Set at a glance, and the places and selection that callers can name."""
