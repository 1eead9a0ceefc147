"""Prompts: how an agent should go about each workflow, with the user's request quoted as data."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

import attrs
from attrs import frozen

from .. import Refusal, Tool, argument
from ..kernel.codec import MAX_TEXT, parse_arguments, to_wire, wire_name
from ..kernel.refusals import INVALID_ARGUMENTS
from . import prompt_texts as texts

# JSON leaves these as they are, though they break a line or turn its direction.
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@frozen(kw_only=True)
class Prompt:
    """`write` makes the text from an instance of `arguments`, whose fields are all text."""

    name: str
    description: str
    arguments: type
    write: Callable[[Any], str]

    def fill(self, arguments: Mapping[str, Any]) -> str:
        return self.write(parse_arguments(arguments, self.arguments))


@frozen
class Request:
    request: str | None = argument(
        f"What the user wants, in their words; at most {MAX_TEXT} characters.", default=None
    )


@frozen
class ReversalRequest(Request):
    mode: str | None = argument("For a reversal: copy (the default) or in-place.", default=None)


def _brief(asked: Request, *steps: str) -> str:
    if asked.request is None:
        ending = texts.NO_REQUEST
    else:
        quoted = json.dumps(asked.request, ensure_ascii=False)
        ending = texts.REQUEST + _UNSEEN.sub(lambda each: f"\\u{ord(each[0]):04x}", quoted)
    return "\n\n".join([*steps, texts.RULES, ending])


def _reversal(asked: ReversalRequest) -> str:
    mode = "-".join(re.findall(r"[^\s_-]+", (asked.mode or "copy").lower()))
    if mode not in texts.REVERSAL_MODES:
        raise Refusal(INVALID_ARGUMENTS(f"mode must be copy or in-place, not {asked.mode!r}."))
    return _brief(asked, texts.REVERSAL, texts.REVERSAL_MODES[mode])


PROMPTS = (
    Prompt(
        name="record-arrangement-take",
        description="Record one track into an empty stretch of the Arrangement, and check it.",
        arguments=Request,
        write=lambda asked: _brief(asked, texts.TAKE),
    ),
    Prompt(
        name="perform-session-clip",
        description="Hold a Gate or Repeat clip down for a few seconds, then let go.",
        arguments=Request,
        write=lambda asked: _brief(asked, texts.HOLD),
    ),
    Prompt(
        name="resume-arrangement-tracks",
        description="Hand named tracks back from the Session to the Arrangement.",
        arguments=Request,
        write=lambda asked: _brief(asked, texts.RETURN),
    ),
    Prompt(
        name="reverse-midi-phrase",
        description="Turn a MIDI phrase back to front, in a copy unless asked otherwise.",
        arguments=ReversalRequest,
        write=_reversal,
    ),
    Prompt(
        name="audition-arrangement-passage",
        description="Loop and play a passage of the Arrangement for the user to hear.",
        arguments=Request,
        write=lambda asked: _brief(asked, texts.AUDITION),
    ),
)


@frozen
class WhichWorkflow:
    workflow: str | None = argument(
        f"{', '.join(each.name for each in PROMPTS)}; or omit it for the list.", default=None
    )
    arguments: ReversalRequest | None = argument("The user's request.", default=None)


@frozen
class PromptArgument:
    name: str
    description: str
    required: bool


@frozen
class WorkflowEntry:
    name: str
    description: str
    arguments: tuple[PromptArgument, ...]


@frozen
class Text:
    type: Literal["text"]
    text: str


@frozen
class Message:
    role: Literal["user"]
    content: Text


@frozen
class ProducerWorkflow:
    workflow: str
    description: str
    messages: tuple[Message, ...]


def producer_workflow(which: WhichWorkflow) -> object:
    if which.workflow is None:
        return {"workflows": [_entry(prompt) for prompt in PROMPTS]}
    prompt = next((each for each in PROMPTS if each.name == which.workflow), None)
    if prompt is None:
        known = ", ".join(each.name for each in PROMPTS)
        raise Refusal(INVALID_ARGUMENTS(f"workflow must be one of {known}."))
    given = to_wire(which.arguments or ReversalRequest())
    text = prompt.fill({name: value for name, value in given.items() if value is not None})
    return ProducerWorkflow(prompt.name, prompt.description, (Message("user", Text("text", text)),))


def _entry(prompt: Prompt) -> WorkflowEntry:
    arguments = tuple(
        PromptArgument(wire_name(each), each.metadata["description"], each.default is attrs.NOTHING)
        for each in attrs.fields(prompt.arguments)
    )
    return WorkflowEntry(prompt.name, prompt.description, arguments)


GET_PRODUCER_WORKFLOW = Tool(
    name="get_producer_workflow",
    description=(
        "The steps and rules for a take, a hold, a return to the Arrangement, a MIDI reversal or "
        "an audition. Read the one that fits before you start. It never contacts Live."
    ),
    arguments=WhichWorkflow,
    result=ProducerWorkflow,
    listing=("workflows", WorkflowEntry),
)
