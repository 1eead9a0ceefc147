"""Moving mixer parameters, by hand or by their Arrangement automation."""

from bisect import insort
from operator import itemgetter

from ..model import Parameter, Track
from ..model.mixer import AUTOMATED, NOT_AUTOMATED, OVERRIDDEN
from .open_set import OpenSet


def adopt_saved_state(doc: OpenSet) -> None:
    for track in doc.set.all_tracks():
        if mixer := track.known_mixer:
            mixer.track_activator.value = float(not track.mute)
            doc.automated |= {each: None for each in mixer.parameters() if each.automation}
    follow(doc)


def move(doc: OpenSet, parameter: Parameter[Track], value: float) -> None:
    """A move is recorded if it can be. If not, it overrides automation, even with no change."""
    clip, beat = parameter.track.playing_clip, doc.set.current_song_time
    if _records(doc, parameter):
        before = parameter.value
        erase(parameter, beat, beat)
        for point in ((beat, before), (beat, value)):
            insort(parameter.automation, point, key=itemgetter(0))
        doc.automated[parameter] = None
        parameter.is_overridden = False
    elif clip and clip.is_recording and doc.set.session_automation_record:
        doc.assign(clip, "has_envelopes", True)
    elif parameter.automation_state != NOT_AUTOMATED:
        parameter.is_overridden = True
    _show(doc, parameter, value)
    follow(doc, moved=parameter)


def set_mute(doc: OpenSet, track: Track, on: bool) -> None:
    move(doc, track.mixer.track_activator, float(not on))


def re_enable(doc: OpenSet, parameter: Parameter[Track] | None = None) -> None:
    """End one parameter's override, or all of them."""
    for each in [parameter] if parameter else doc.automated:
        if not (each.in_gesture and doc.switches.open_gesture_holds_override):
            each.is_overridden = False
    follow(doc)


def is_any_overridden(doc: OpenSet) -> bool:
    return any(each.automation_state == OVERRIDDEN for each in doc.automated)


def roll(doc: OpenSet, here: float, there: float) -> None:
    """While it is recorded, a control that is held writes over the automation that passes."""
    for parameter in doc.automated:
        if parameter.in_gesture and _records(doc, parameter):
            points = [each for each in parameter.automation if not here < each[0] <= there]
            insort(points, (there, parameter.value), key=itemgetter(0))
            parameter.automation = points


def erase(parameter: Parameter[Track], start: float, end: float) -> None:
    parameter.automation = [each for each in parameter.automation if not start <= each[0] <= end]


def follow(doc: OpenSet, moved: Parameter[Track] | None = None) -> None:
    """Bring each automated parameter's state and value up to date with the playhead."""
    for parameter in tuple(doc.automated):
        if parameter.deleted or not parameter.automation:
            del doc.automated[parameter]
            state, parameter.is_overridden = NOT_AUTOMATED, False
        elif parameter.track.back_to_arranger:  # the track is in the Session
            state = NOT_AUTOMATED
        else:
            state = OVERRIDDEN if parameter.is_overridden else AUTOMATED
        if (state == OVERRIDDEN) != (parameter.automation_state == OVERRIDDEN):
            doc.listeners.notify(doc.set, "re_enable_automation_enabled")
        doc.assign(parameter, "automation_state", state)
        if state == AUTOMATED and parameter is not moved:
            _show(doc, parameter, parameter.automated_value(doc.set.current_song_time))


def _records(doc: OpenSet, parameter: Parameter[Track]) -> bool:
    """On a track that plays a Session clip, moves are recorded even with Automation Arm off."""
    live_set = doc.set
    if not live_set.record_mode or not live_set.is_playing or live_set.is_counting_in:
        return False
    return live_set.session_automation_record or bool(parameter.track.playing_clip)


def _show(doc: OpenSet, parameter: Parameter[Track], value: float) -> None:
    if value != parameter.value:
        doc.listeners.notify(parameter, "display_value")
    doc.assign(parameter, "value", value)
    if parameter is parameter.track.mixer.track_activator:
        doc.assign(parameter.track, "mute", not value)
