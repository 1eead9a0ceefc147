"""Punchin against its targets and its peers. See docs/performance.md."""
