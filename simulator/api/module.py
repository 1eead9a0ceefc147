"""The `Live` module that a Remote Script imports."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..model import WarpMarker
from ..runtime.clock import Timer
from ..runtime.document import Document
from ..runtime.open_set import Studio
from . import clip as live_clip
from . import notes as live_notes
from . import slot as live_slot
from . import song as live_song
from . import track as live_track
from .native import Vector


class Application:
    def __init__(self, studio: Studio, document: Callable[[], Document]) -> None:
        self._studio = studio
        self._document = document

    @property
    def open_dialog_count(self) -> int:
        return self._studio.open_dialogs

    def get_document(self) -> live_song.Song:
        doc = self._document()
        return live_song.Song(doc, doc.set)

    def get_major_version(self) -> int:
        return self._studio.switches.live_version[0]

    def get_minor_version(self) -> int:
        return self._studio.switches.live_version[1]

    def get_bugfix_version(self) -> int:
        return self._studio.switches.live_version[2]

    @property
    def get_version_string(self) -> Callable[[], str]:
        version = self._studio.switches.live_version
        if version < (11, 3, 2):
            raise AttributeError("This version of Live has no Application.get_version_string")
        return lambda: ".".join(map(str, version))

    def get_variant(self) -> str:
        return "Simulated"


def build_live_module(studio: Studio, document: Callable[[], Document]) -> Any:
    application = Application(studio, document)
    contents: dict[str, dict[str, object]] = {
        "Application": {"Application": Application, "get_application": lambda: application},
        "Base": {"Timer": type("Timer", (Timer,), {"_clock": studio.clock}), "Vector": Vector},
        "Song": {"Song": live_song.Song},
        "Scene": {"Scene": live_song.Scene},
        "Track": {
            "Track": live_track.Track,
            "RoutingType": live_track.RoutingType,
            "RoutingChannel": live_track.RoutingChannel,
        },
        "ClipSlot": {"ClipSlot": live_slot.ClipSlot},
        "Clip": {
            "Clip": live_clip.Clip,
            "MidiNote": live_notes.MidiNote,
            "MidiNoteVector": live_notes.MidiNoteVector,
            "MidiNoteSpecification": live_notes.MidiNoteSpecification,
            "WarpMarker": WarpMarker,
        },
    }
    live = ModuleType("Live")
    for name, members in contents.items():
        module = ModuleType(f"Live.{name}")
        vars(module).update(members)
        setattr(live, name, module)
    return live
