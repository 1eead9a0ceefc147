"""What can be asked of a user's extension without knowing what it is for.

It may make any call while its command runs. It must not override automation, nor write over a
control that somebody else has moved since its own last write.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any, ClassVar

import attrs

from ....core.kernel.codec import wire_name
from ....remote_script.extensions import Extensions
from ....simulator import Call
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.spec import Findings, Handle, Spec, TimedSpec
from ..search.command_rules import attempt, picker, run_timed
from ..search.picker import Picker

_VALUE, _MUTE = "DeviceParameter.value", "Track.mute"
_CONTROLS = {"volume": (0.2, 0.7), "panning": (-0.5, 0.5), "track_activator": (0, 1)}
_VALUES: dict[str, tuple[object, ...]] = {
    "number": (0.0, 0.25, 0.5, 0.5, 1.0, 1.0, 2.0, 4.0, -1.0),
    "integer": (0, 0, 1, 2, 60, -1),
    "boolean": (True, False),
    "string": ("Mine", ""),
}


class Added(Spec):
    weak_spots = (_VALUE, _VALUE, _MUTE)
    blamed_last = True
    # As `describe` gives them.
    schema: ClassVar[Message]
    meanings: ClassVar[Message]
    # The schema's arguments that are not the envelope's, nor a client's.
    own: ClassVar[list[str]]

    @classmethod
    def example(cls, pick: Picker) -> Message:  # pyright: ignore[reportIncompatibleMethodOverride]
        kinds = {name: each["kind"] for name, each in cls.meanings.items()}
        wants_clip = {"clip", "session_clip"}.intersection(kinds.values())
        where = pick.on_clip() if wants_clip else {"trackId": pick.track()}
        found = {"track": where["trackId"], "slot": pick.slot(where["trackId"])}
        found |= dict.fromkeys(wants_clip, where.get("clipId"))
        arguments = dict[str, Any]()
        for name, schema in cls.schema["properties"].items():
            needed = name in cls.schema.get("required", ()) or name in kinds
            if name in cls.own and (needed or pick.sometimes(0.5)):
                arguments[name] = _value(schema, pick.rng, found.get(kinds.get(name, "")))
        return {name: value for name, value in arguments.items() if value is not None}

    def bind(self) -> None:
        self._left = dict[object, float]()

    def permits(self, call: Call) -> bool:
        return True

    def has_room_for(self, call: Call) -> bool:
        return True

    def obstacles(self, call: Call) -> Findings:
        control = _control(call)
        return {"the control is automated": control and control.automation_state}

    def disowned(self, call: Call) -> Findings:
        control = _control(call)
        moved = control and self._left.get(control, control.value) != control.value
        return {"somebody else has moved the control": moved}

    def after(self, call: Call) -> tuple[()]:
        if control := _control(call):
            self._left[control] = control.value
        return ()


def _control(call: Call) -> Any:
    target: Any = call.target
    if call.name == _MUTE:
        return target.mixer.track_activator
    return target if call.name == _VALUE else None


def _value(schema: Message, rng: Random, given: object) -> object:
    if examples := schema.get("examples"):
        return rng.choice(examples)
    schema = schema.get("anyOf", [schema])[0]
    kind = schema.get("type", "")
    if kind == "array":
        return [_value(schema.get("items", {}), rng, given)]
    if kind == "object":
        return {k: _value(each, rng, None) for k, each in schema.get("properties", {}).items()}
    kind = kind[0] if isinstance(kind, list) else kind
    return given or rng.choice(schema.get("enum") or _VALUES.get(kind, (None,)))


def specs_of(extensions: Extensions) -> Iterator[type[Added]]:
    catalogue = extensions.catalogue
    described = catalogue.describe()
    schemas = {name: to for each in extensions.all for name, to in each.schemas.items()}
    meanings = {tool["name"]: tool["meanings"]["arguments"] for tool in described["tools"]}
    handles = {
        h["noun"]: Handle(h["noun"], h["reader"], h["finisher"]) for h in described["handles"]
    }
    for name in filter(catalogue.is_guarded, schemas):
        workflow = catalogue.workflows[name]
        members = {"tool": name, "schema": schemas[name], "meanings": meanings[name]}
        members["own"] = [wire_name(each) for each in attrs.fields(workflow.arguments)]
        if handle := workflow.handle and handles.get(workflow.handle.noun):
            timed = {"handle": handle, "ending_call": _VALUE}
            yield type(name, (Added, TimedSpec), members | timed)
        elif not workflow.follows:
            yield type(name, (Added,), members)


def _beside_a_user_at_the_mixer(spec: type[Added], s: Recorder, rng: Random) -> None:
    pick = picker(s, rng)
    if attempt(s, pick, spec) and pick.focus in pick.set.tracks:
        track = f"track-{pick.set.tracks.index(pick.focus)}"
        s.wait(rng.choice((0.01, 0.1)))
        for control, values in _CONTROLS.items():
            if rng.random() < 0.4:
                s.user("move_control", track, control, rng.choice(values))
            elif rng.random() < 0.1:
                s.user("draw_automation", track, control, list(zip((0, 8), values, strict=True)))
        s.crawl(2.5)


def rules_of(extensions: Extensions) -> Iterator[Callable[[Recorder, Random], None]]:
    """Several of each, so that much of a search goes to the extensions."""
    for spec in [*specs_of(extensions)] * 6:
        yield partial(_beside_a_user_at_the_mixer, spec)
        if issubclass(spec, TimedSpec):
            yield partial(run_timed, spec)
