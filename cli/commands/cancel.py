"""`punchin cancel`: end something that Punchin has under way."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ...adapters.client.errors import Partial
from ..confirmation import Review, reviewed

if TYPE_CHECKING:
    from ...adapters.client.following import Following
    from ...adapters.client.live import Live


class _Candidate(NamedTuple):
    id: str
    ref: str
    name: str
    handle: "Following"


def _or_everything(cancel_one: Callable[..., None]) -> Callable[..., None]:
    """`--all` must not depend on choosing one Live, nor on reading it first."""

    @click.option("--all", "everything", is_flag=True, help="Cancel all, in every running Live.")
    @wraps(cancel_one)
    def run(*, which: str | None, everything: bool, **options: Any) -> None:
        if not everything:
            return cancel_one(which=which, **options)
        if which is not None:
            raise click.UsageError("Give an ID or --all, not both.")
        from ..emergency_stop import stop_every_live

        return stop_every_live(**options)

    return run


@click.command()
@click.argument("which", metavar="[ID]", required=False)
@_or_everything
@reviewed
def cancel(live: "Live", review: Review, which: str | None) -> None:
    """End a take, a hold or anything else that is under way.

    ID is the one that `punchin status` shows, or the name of the take's track or the held clip.
    With only one under way, you need not give it.
    """
    from ..render.progress import explain_partial, outermost, retained

    page, handles = review.page, retained(live)
    under_way = [each for each in handles if each.is_open]
    chosen = outermost(under_way) if which is None else [_named(handles, which)]
    if not any(each.is_open for each in chosen):
        page.say("done", " ".join(["Nothing to cancel.", *map(str, chosen)]))
        review.answer({"handles": []})
        return
    if len(chosen) > 1:
        for each in chosen:
            page.say("running", f"{each} ID {each.id}")
        raise click.UsageError("Several are under way. Give one's ID, or --all.")

    (handle,) = chosen
    page.say("plan", f"Cancel the {handle.label}.")
    page.say("keeps", "What is already recorded, and all that Punchin did not start.", "dim")
    review.ask({"dryRun": True, "cancels": [handle.id]})
    try:
        ended = handle.cancel()
    except Partial as partial:
        explain_partial(page, partial.receipt_as(type(handle)))
        raise
    except KeyboardInterrupt:
        page.suggest("Interrupted, so it may still be running. To see:", "punchin status")
        raise
    page.say("done", ended)
    review.answer({"handles": [ended.awaitable.wire]})


def _named(handles: "list[Following]", wanted: str) -> "Following":
    from ...adapters.client.places.things import find
    from ...core.kernel.refusals import UNKNOWN_COMMAND
    from ..render.progress import name_of

    candidates = [
        _Candidate(each.id, each.id, name_of(each), each)
        for each in handles
        if each.is_open or each.id == wanted
    ]
    return find(candidates, wanted, "running command", UNKNOWN_COMMAND).handle
