"""Turns an export's lines back into the rows that they were made from."""

import json
from datetime import datetime
from typing import Any

from cerebro.errors import Conflict
from domains.models.domains import BaseGrant
from governance.proof.records import Kind
from ledger.history import text_key
from ledger.inspection import Link, Version
from ledger.models import Entry


def too_new(what: str) -> Conflict:
    return Conflict(f"The export holds {what} that this version of Cerebro does not know. Upgrade first.")


def entry_row(link: Link) -> Entry:
    """The inverse of `Entry.document`."""
    said, actor = link.entry, link.entry["actor"]
    return Entry(
        organization_id=said["organization"],
        seq=link.seq,
        format=said["format"],
        at=datetime.fromisoformat(said["at"]),
        event=said["event"],
        operation=said["operation"] or "",
        user_id=actor["user"] or "",
        on_behalf_of=actor["on_behalf_of"] or "",
        credential_id=actor["credential"] or "",
        channel=actor["channel"],
        subject=said["subject"],
        state=said["state"],
        commitment=said["commitment"] or "",
        chain=link.chain,
    )


def history_row(kind: Kind, version: Version) -> Any:
    """The inverse of `Kind.versions`. A field that the export is too old to have gets its default."""
    text = json.loads(version.text or "{}")
    reason = text.pop("reason", "")
    values = {**version.state, kind.key: version.id, kind.owner: kind.organization_id}
    values |= {name: text.pop(text_key(name)) for name in kind.model.TEXT if text_key(name) in text}
    if issubclass(kind.model, BaseGrant):
        permissions = {each.codename: pk for pk, each in kind.scopes.items()}
        values |= {"content_object_id": values["domain_id"], "permission_id": permissions[values["scope"]]}
    record = kind.model(
        **{name: f.to_python(values[name]) for name, f in kind.fields.items() if name in values}
    )
    if text or not version.state.keys() <= kind.state(record).keys():
        raise too_new(f"a field of {kind.name}")
    return kind.model.history.model(
        **record.recorded_values(),
        history_type="+",
        history_date=datetime.fromisoformat(version.at),
        history_user_id=version.user,
        history_change_reason=reason,
        ledger_seq=version.seq,
        salt=version.salt,
        event=version.event,
        channel=version.channel,
    )
