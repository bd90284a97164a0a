"""Schemathesis: no request made from the OpenAPI document gets a 500, or a reply outside that document.

`make fuzz` is the long run, with a new seed each time.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from domains.actions.roles import give_role
from domains.models import Role
from tests.cast import RULE, draft
from tests.privacy.helpers import ask, consent, hold

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
QUICK = "--seed 8 --phases fuzzing --max-examples 4"


def real_values(world):
    """Values that exist, for each field or each field under one path, and sound bodies."""
    person, agent = world.steward, world.writer
    mids = [agent.save(f"The depot has {number} gates.") for number in ("two", "three", "four")]
    rule = agent.save("Never ship on Friday.", knowledge_type_id=RULE)
    receipt = person.call("save", **draft("Pay within 30 days.", domain="global", knowledge_type_id=RULE))[
        "receipt"
    ]
    basis = consent(world, "Ada Quill")
    arc = agent.call("arcs", title="Move the depot", ignition="It floods.", domain="north")["arc"]
    world.settle()
    signed = person.call("checkpoints")["size"]
    return {
        **dict.fromkeys(["mid", "parent_mid", "supersedes", "keep"], mids),
        **dict.fromkeys(["domain", "existing_domain"], ("north", "south")),
        **dict.fromkeys(["user", "author"], (agent.name,)),
        **dict.fromkeys(["expires_at", "occurred_before", "as_of", "ended_at"], ("2100-01-01",)),
        **dict.fromkeys(["occurred_at", "occurred_after", "started_at"], ("2020-01-01",)),
        "mids": [mids[:1]],
        "knowledge_type_id": [2, "Tip", RULE],
        "subject": ["Ada Quill"],
        "reason": ["Case 7"],
        "query": ["How many gates has the depot?"],
        "review_id": [review["id"] for review in person.get("reviews").json()["results"]],
        "alarm_id": [person.call("alarms", severity="alert", title="Flood", domain="north")["id"]],
        "/arcs": {
            "name": [arc["mid"], arc["cluster_id"]],
            "mid": [arc["mid"]],
            "cluster_id": [arc["cluster_id"]],
        },
        "bodies": {
            "save": draft("The gate opens at nine."),
            "update": {"mid": mids[1], "tags": ["gates"]},
            "config": {
                "action": "add_user_domain",
                "domain": "north",
                "user": agent.name,
                "scope": "read_write",
            },
            "memories/batch": {"memories": [draft("The gate shuts at five."), {}]},
            "arcs": {"title": "Mend the gate", "ignition": "It creaks.", "domain": "north"},
            "erasures": {"mids": mids[2:], "reason": "Case 7"},
            "holds": {"mids": mids[:1], "case": "Kite v. Acme", "reason": "Discovery"},
            "reviews/{review_id}/resolve": {"decision": "approve", "reason": "Fine.", "versions": {rule: 1}},
        },
        "/proofs": {
            "seq": [receipt["seq"]],
            "chain": [receipt["chain"]],
            "from": [1, signed],
            "to": [signed],
        },
        "/erasures": {"id": [ask(world.compliance, mids=[agent.save(text)]) for text in ("Go.", "Stop.")]},
        "/holds": {"id": [hold(world, mids=mids[:1])]},
        "/consents": {"id": [basis]},
        "/subjects": {"id": [person.get("subjects").json()["results"][0]["id"]], "name": ["Ada Quill"]},
    }


def test_every_reply_is_as_documented(server_url, committed_world, tmp_path, settings):
    settings.RATE_LIMIT = 0
    for role in Role:
        give_role(committed_world.operator, committed_world.steward.user, role)
    variables = {
        "PYTHONHASHSEED": "0",  # Or the order of a set could change what a seed generates.
        "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("real_values.py")),
        "CEREBRO_REAL_VALUES": json.dumps(real_values(committed_world)),
    }
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server_url}/api/v1/schema/"),
        *("--header", f"Authorization: Bearer {committed_world.steward.token}", "--checks", CHECKS),
        *("--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "120"),
        *shlex.split(os.environ.get("CEREBRO_FUZZ", QUICK)),
    ]
    status = subprocess.call(command, cwd=tmp_path, env=os.environ | variables)
    assert status == 0
    committed_world.verify_chain()
