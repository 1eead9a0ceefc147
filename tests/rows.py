"""Which rows of a machine's table a journal shows to have been taken."""

from punchin.core.kernel.replay import apply_record, disagreements, inputs_by_name
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.journal import JournalReader, frames


def rows_taken(machine, store):
    """The rows of `machine` that any command in `store` took. Each must also replay alike."""
    taken = set()
    for workflow, records in _commands(machine, store):
        assert list(disagreements(workflow, records)) == []
        state = input = None
        for record in records:
            if record.kind == "input":
                input = inputs_by_name(machine)[record.body["input"]]
            elif record.kind == "event":
                rows = machine.rows_for(state.phase, input)
                (row,) = (row for row in rows if row.event == record.body[0])
                taken.add(row)
            state = apply_record(machine, state, record)
    return taken


def rows_missed(machine, taken):
    """The rows that are not in `taken`, as text for a failure message."""
    return [f"{'/'.join(row.source)}: {row.event}" for row in machine.rows if row not in taken]


def _commands(machine, store):
    for run in store.runs():
        for name in store.files(run):
            for intent in frames.of_kind(run, store.read(name), "intent"):
                workflow = CATALOGUE.workflows[intent.body["tool"]]
                if workflow.machine is machine:
                    yield workflow, JournalReader(store).of_command(intent.command)
