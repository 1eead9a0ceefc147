"""`punchin cancel`: stop a take or release a hold early."""

from typing import TYPE_CHECKING, NamedTuple

import click

from ...adapters.client.errors import Partial
from ..confirmation import Review, reviewed

if TYPE_CHECKING:
    from ...adapters.client.handles import Hold, Take
    from ...adapters.client.live import Live


class _Candidate(NamedTuple):
    id: str
    ref: str
    name: str
    handle: "Take | Hold"


@click.command()
@click.argument("which", metavar="[ID]", required=False)
@click.option("--all", "everything", is_flag=True, help="Cancel every take and hold under way.")
@reviewed
def cancel(live: "Live", review: Review, which: str | None, everything: bool) -> None:
    """Stop a take or release a hold early.

    ID is the one that `punchin status` shows, or the name of the take's track or the held clip.
    With only one under way, you need not give it.
    """
    from ..render.progress import explain_partial, is_open, retained

    if which is not None and everything:
        raise click.UsageError("Give an ID or --all, not both.")
    page, handles = review.page, retained(live)
    chosen = [_named(handles, which)] if which is not None else list(filter(is_open, handles))
    if not any(map(is_open, chosen)):
        page.say("done", " ".join(["Nothing to cancel.", *map(str, chosen)]))
        review.answer({"handles": []})
        return
    if len(chosen) > 1 and not everything:
        for each in chosen:
            page.say("running", f"{each} ID {each.id}")
        raise click.UsageError("Several are under way. Give one's ID, or --all.")

    for each in chosen:
        page.say("plan", f"Cancel the {each.label}.")
    page.say("keeps", "What is already recorded, and all that Punchin did not start.", "dim")
    review.ask({"dryRun": True, "cancels": [each.id for each in chosen]})
    try:
        if everything:
            live.cancel_all()
            ended = [each.refresh() for each in chosen]
        else:
            ended = [chosen[0].cancel()]
    except Partial as partial:
        for each in chosen if everything else [partial.receipt]:
            explain_partial(page, each.refresh())
        raise
    except KeyboardInterrupt:
        page.suggest("Interrupted, so it may still be running. To see:", "punchin status")
        raise
    for each in ended:
        page.say("done", each)
    if review.as_json:
        review.answer({"handles": [live.receipt(each.id).observed for each in ended]})


def _named(handles: "list[Take | Hold]", wanted: str) -> "Take | Hold":
    from ...adapters.client.names import find
    from ...core.kernel.refusals import UNKNOWN_COMMAND
    from ..render.progress import is_open, name_of

    candidates = [
        _Candidate(each.id, each.id, name_of(each), each)
        for each in handles
        if is_open(each) or each.id == wanted
    ]
    return find(candidates, wanted, "running take or hold", UNKNOWN_COMMAND).handle
