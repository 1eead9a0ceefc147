"""A hold's calls on Live."""

from ...live.native import Native, is_deleted


def press_clip(live: Native, clip: str) -> None:
    pressed = live.kept[f"pressed/{clip}"] = live.clip(clip)
    pressed.set_fire_button_state(True)


def release_clip(live: Native, clip: str) -> None:
    """The release goes to the very object that was pressed, even if it has moved or gone."""
    key = f"pressed/{clip}"
    if (pressed := live.kept.pop(key, None)) is None:
        raise LookupError("the clip has been deleted")
    try:
        pressed.set_fire_button_state(False)
    except Exception:
        if not is_deleted(pressed):
            live.kept[key] = pressed
        raise
