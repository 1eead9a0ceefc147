"""The least that each kind of record holds. Whatever reads records relies on this, and no more."""

from typing import Any, get_args

from ..core.kernel.ports import Kind
from ..core.kernel.refusals import Outcome

_OUTCOMES = get_args(Outcome)


def is_well_formed(kind: Kind, body: Any) -> bool:
    # By far the commonest kind, so it is spared the slower `match`.
    if kind == "event":
        return (
            type(body) is list and len(body) == 2 and (type(body[0]), type(body[1])) == (str, dict)
        )
    match kind, body:
        case (
            ("input", {"input": str()})
            | ("call", {"name": str(), "error": str() | None, "attempted": bool()})
            | ("mark", {"key": str(), "value": _})
            | ("repeat", {"matched": bool()})
            | ("file", {"format": int()})
            | ("start" | "finding" | "end", dict())
        ):
            return True
        case "receipt", {"tool": str(), "outcome": outcome, "final": bool()}:
            return outcome in _OUTCOMES and _are_blockers(body.get("blockers", []))
        case "intent", {"tool": str(), "targets": targets, "data": _}:
            return _all_hold_text(targets, "id", "ref", "name")
        case "plan", {"plan": {"summary": str(), "targets": targets, "changes": changes}}:
            return (
                _all_hold_text([body], "tool", "world", "argumentsDigest", "planHash")
                and _all_hold_text(targets, "id", "ref", "name")
                and _all_hold_text(changes, "fact")
            )
    return False


def _are_blockers(blockers: Any) -> bool:
    if not _all_hold_text(blockers, "code", "message", "remedy"):
        return False
    calls = [each["nextCall"] for each in blockers if each.get("nextCall") is not None]
    return _all_hold_text(calls, "tool") and all(type(c.get("arguments")) is dict for c in calls)


def _all_hold_text(rows: Any, *keys: str) -> bool:
    return type(rows) is list and all(
        type(row) is dict and type(row.get(key)) is str for row in rows for key in keys
    )
