"""The release, and the revision of the wire protocol that it speaks."""

VERSION = "0.2.0"
PROTOCOL = 1
