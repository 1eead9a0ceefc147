"""The sizes that the workflows support, and how close two times must be to count as equal."""

MAX_TRACKS = 256
MAX_SLOTS = 16_384
MAX_CLIPS = 4096
MAX_NOTES = 4096
MAX_PASSAGE_BEATS = 512.0
MAX_BEATS_PAST_SONG = 8192.0
# Live's song length reaches this far past the loop brace.
BEATS_PAST_BRACE = 32.0
MAX_SONG_BEATS = 1_576_800.0
MAX_WINDOW_BEATS = 1024.0
MAX_RETURNED_TRACKS = 64
MAX_VARIATIONS = 4
MIN_HOLD_SECONDS = 0.25
MAX_HOLD_SECONDS = 8.0
MAX_CUE_SECONDS = 300.0
MAX_CLEANUP_ERRORS = 8

SPAN_TOLERANCE = 1e-5
NOTE_TOLERANCE = 2e-7
# Live overwrites by any overlap, however small, so only the error of an addition is forgiven.
OVERWRITE_TOLERANCE = 1e-10
