"""Hold a Session clip: press its launch button, and release it after a time."""
