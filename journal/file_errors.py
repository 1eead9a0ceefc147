"""Why a file could not be changed, in words that say what to do about it."""

_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION = 5, 32, 33


def why_not(error: OSError) -> str:
    """Windows will not delete or replace a file that another program has open."""
    path, code = error.filename2 or error.filename, getattr(error, "winerror", None)
    if code in (_SHARING_VIOLATION, _LOCK_VIOLATION):
        return f"another program has {path} open"
    if code == _ACCESS_DENIED:
        return f"another program has {path} open, or it is read-only"
    return f"{error.strerror}: {path}" if path and error.strerror else str(error)
