"""What is left of rewording, until its last callers have gone."""

from contextlib import nullcontext

in_shell_terms = nullcontext
in_shell_words = str
