"""Write the pages that derive from the code: `python docs/generate.py`."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path

import punchin.adapters.client
from punchin.adapters.schemas import json_schema
from punchin.core import Code, Feature, Reader, Workflow
from punchin.core.kernel import refusals
from punchin.core.live import codes
from punchin.core.workflows.catalogue import CATALOGUE

NOTICE = "<!-- Written by docs/generate.py. Change the code, then run that. -->"

TOOLS = """\
Every tool is the same through `live.call`, `punchin call`, [MCP](mcp.md) and [the wire](wire.md).
Unknown arguments are refused, and no type is coerced. A `trackId` or `clipId` is a positional ID
(`track-2`, `track-2:clip-0`, `track-2:arrangement-clip-1`, all from 0) or a `ref`.

A **guarded** tool also takes `expectedStateVersion`, from any recent reply, and returns a plan. To
confirm it, send the plan's `confirmCall`: the same arguments with `dryRun: false`,
`confirmationToken` and `planHash`. The fields listed for it are then in the result's `observed`.
"""
REFUSALS = """\
A refusal writes nothing, and lists every blocker. Python, the shell and MCP each show its calls and
arguments in their own spelling.

| Field of a blocker | Meaning |
|---|---|
| `code` | A stable name, from the tables below |
| `message` | What was found |
| `remedy` | What to do, in plain words. It is a step of its own, and is never taken unasked |
| `nextCall` | The `tool` and `arguments` that do it, if one call does. A plan adds the version |
| `arguments` | If present, the arguments at fault. Each has a value that gets past it, or null |

If one call gets past every blocker and does what was asked, the refusal has it as `fixAll`. Punchin
has checked that it could be planned at that moment. Plan and confirm it like any other call.
"""
MACHINES = """\
These are the tables that run. A phase is finer than the status in a receipt: one that waits for
`Performed` lasts only while its calls are made. An edge is labelled with the events that the
journal stores. Within a phase and an input, the first row whose guard passes wins.
"""


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"


def type_of(schema):
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return f"list of {type_of(schema['items'])}"
    if "properties" in schema:
        return f"`{{{', '.join(schema['properties'])}}}`"
    kinds = schema.get("type", "any")
    return kinds if isinstance(kinds, str) else " or ".join(kinds)


def tool_section(tool):
    schema = json_schema(tool.arguments, as_input=True)
    arguments = [
        (
            f"`{name}`" + ("" if name in schema.get("required", ()) else "?"),
            type_of(each),
            each.get("description", "")
            + (f" Default: `{json.dumps(each['default'])}`." if "default" in each else ""),
        )
        for name, each in schema.get("properties", {}).items()
    ]
    if isinstance(tool, Workflow):
        kind = "Guarded" if tool.needs_plan else "Writes"
    else:
        kind = "Reads" if isinstance(tool, Reader) else "Runs in the client"
    fields = ", ".join(f"`{name}`" for name in json_schema(tool.result)["properties"])
    listing = f" With no ID, a list under `{tool.listing[0]}`." if tool.listing else ""
    parts = [f"## {tool.name}\n", f"**{kind}.** {tool.description}\n"]
    if arguments:
        parts.append(table(["Argument", "Type", "Meaning"], arguments))
    return "\n".join([*parts, f"Gives {fields}.{listing}\n"])


def refusal_sections():
    package = punchin.adapters.client
    client = [
        import_module(module.name)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    shown = set()
    for title, modules in (
        ("From Live", [codes, *CATALOGUE.features]),
        ("From any engine", [refusals]),
        ("From the client", client),
    ):
        # A code's variants come after it, and must not replace its remedy.
        values = [
            v for m in modules for v in (m.codes if isinstance(m, Feature) else vars(m).values())
        ][::-1]
        remedies = {c.name: c.remedy for c in values if isinstance(c, Code) and c.name not in shown}
        shown |= remedies.keys()
        rows = [(f"`{name}`", remedy) for name, remedy in sorted(remedies.items())]
        yield f"## {title}\n\n{table(['Code', 'Remedy'], rows)}"


def machine_section(machine):
    rows = [
        (
            ", ".join(row.source),
            row.input.__name__,
            f"`{row.when.__name__}`" if row.when else "",
            row.event,
            row.target or "(stays)",
            f"`{row.do.__name__}`" if row.do else "",
        )
        for row in machine.rows
    ]
    heads = ["In phase", "Input", "Guard", "Event", "Next phase", "Effects"]
    return f"## {machine.name}\n\n```mermaid\n{machine.mermaid()}\n```\n\n{table(heads, rows)}"


def pages():
    machines = dict.fromkeys(tool.machine for tool in CATALOGUE if isinstance(tool, Workflow))
    contents = {
        "tools.md": ("Tools", TOOLS, map(tool_section, CATALOGUE)),
        "refusals.md": ("Refusal codes", REFUSALS, refusal_sections()),
        "machines.md": ("The machines", MACHINES, map(machine_section, machines)),
    }
    return {
        name: "\n".join([f"{NOTICE}\n# {title}\n", opening, *sections])
        for name, (title, opening, sections) in contents.items()
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8", newline="\n")
