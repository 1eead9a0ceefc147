"""Finding in the journal the commands that another one started."""

from .ports import Archive


def subcommand_ids(archive: Archive, command_id: str) -> list[str]:
    """Oldest first."""
    records = archive.of_command(command_id)
    inputs = (record.body for record in records if record.kind == "input")
    ids = [each["commandId"] for body in inputs for each in body.get("started", ())]
    if records and not any(each.kind == "receipt" and each.body["final"] for each in records):
        # A crash can come between their plans and its record of having started them.
        events = [record for record in records if record.kind == "event"] or records
        plans = archive.after(events[-1].run, events[-1].sequence, "plan")
        ids += [plan.command for plan in plans if plan.body.get("parent") == command_id]
    return [each for each in dict.fromkeys(ids) if each]
