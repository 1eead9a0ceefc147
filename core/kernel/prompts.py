"""Prompts: how an agent should go about a job. One tool serves them to clients that have none."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import attrs
from attrs import frozen

from .codec import Reply, parse_arguments, to_wire, wire_name
from .refusals import INVALID_ARGUMENTS, Refusal
from .tools import Tool, argument


@frozen(kw_only=True)
class Prompt:
    """`write` makes the text from an instance of `arguments`, whose fields are optional text."""

    name: str
    description: str
    arguments: type
    write: Callable[[Any], str]

    def fill(self, arguments: Mapping[str, Any]) -> str:
        return self.write(parse_arguments(arguments, self.arguments))


@frozen
class PromptArgument:
    name: str
    description: str
    required: bool


@frozen
class PromptEntry:
    name: str
    description: str
    arguments: tuple[PromptArgument, ...]

    @classmethod
    def of(cls, prompt: Prompt) -> "PromptEntry":
        arguments = tuple(
            PromptArgument(
                wire_name(each), each.metadata.get("description", ""), each.default is attrs.NOTHING
            )
            for each in attrs.fields(prompt.arguments)
        )
        return cls(prompt.name, prompt.description, arguments)


@frozen
class Text:
    type: Literal["text"]
    text: str


@frozen
class Message:
    role: Literal["user"]
    content: Text


@frozen
class FilledPrompt:
    workflow: str
    description: str
    messages: tuple[Message, ...]


@frozen(kw_only=True)
class PromptReader(Tool):
    """The tool that a catalogue gains when its features have prompts. It needs no server."""

    prompts: Mapping[str, Prompt]

    def answer(self, arguments: Mapping[str, Any]) -> Reply:
        which = to_wire(parse_arguments(dict(arguments), self.arguments))
        if which["workflow"] is None:
            return to_wire({"workflows": [*map(PromptEntry.of, self.prompts.values())]})
        if (prompt := self.prompts.get(which["workflow"])) is None:
            found = f"workflow must be one of {', '.join(self.prompts)}."
            raise Refusal(INVALID_ARGUMENTS(found).about("workflow"))
        given = (which["arguments"] or {}).items()
        text = Text("text", prompt.fill({name: each for name, each in given if each is not None}))
        return to_wire(FilledPrompt(prompt.name, prompt.description, (Message("user", text),)))


def prompt_reader(prompts: Sequence[Prompt]) -> PromptReader:
    fields = {
        each.name: attrs.field(default=None, type=str | None, metadata=each.metadata)
        for prompt in prompts
        for each in attrs.fields(prompt.arguments)
    }
    any_prompts = attrs.make_class("PromptArguments", fields, frozen=True)
    names = ", ".join(each.name for each in prompts)
    which = {
        "workflow": argument(f"{names}; or omit it for the list.", default=None, type=str | None),
        "arguments": argument("The user's request.", default=None, type=any_prompts | None),
    }
    return PromptReader(
        name="get_producer_workflow",
        description="The steps and rules for a kind of job, if you are unsure of them.",
        arguments=attrs.make_class("WhichPrompt", which, frozen=True),
        result=FilledPrompt,
        listing=("workflows", PromptEntry),
        prompts={each.name: each for each in prompts},
    )
