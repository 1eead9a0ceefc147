"""Reading the locators and the selection."""

from ... import NoArguments, reader
from ...live.world import LiveContext, LiveWorld
from . import native
from .results import Selection, SongPlaces


@reader("Every locator, and what is selected in Live.")
def get_song_places(context: LiveContext, _: NoArguments) -> SongPlaces:
    world, music = context.world, context.world.music()
    return SongPlaces(
        file_path=world.identity(),
        position_beats=world.transport().position,
        numerator=music.numerator,
        denominator=music.denominator,
        locators=world.locators(),
        selection=_selection(world),
    )


def _selection(world: LiveWorld) -> Selection:
    tracks = [world.track(f"track-{index}") for index in native.selected_tracks(world.native)]
    refs, highlighted = tuple(track.ref for track in tracks), native.highlighted_slot(world.native)
    slot = highlighted and world.slot(*highlighted)
    shown = native.shown_clip(world.native) or (slot and slot.ref)
    clip = world.find_clip(shown) if shown else None
    # The Clip View goes on showing a clip after a click on another track or an empty slot.
    if clip and not (clip.track in refs if clip.slot is None else slot and slot.ref == clip.ref):
        clip = None
    return Selection(
        track_refs=refs,
        track_ids=tuple(track.id for track in tracks),
        clip_ref=clip and clip.ref,
        clip_id=clip and clip.id,
        slot_id=slot and slot.id,
    )
