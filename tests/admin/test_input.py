"""Whatever is typed stays text, and nothing that is sent gives a 500, on any page of any app."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domains.actions.domains import change_domain
from domains.actions.grants import give_grant
from domains.actions.organizations import change_organization
from domains.actions.roles import give_role
from domains.actions.teams import create_team, join_team
from domains.actions.tokens import issue_token
from domains.actions.users import change_user
from domains.admin import word_diff
from domains.models import Role, Scope
from memories.actions.types import add_knowledge_type
from tests.admin.pages import every_address, fields_of, routes, text_of, url
from tests.cast import RULE

SCRIPT = "\"'><script>alert(1)</script>"
ODD = ["", "-1", "9" * 30, "0001-01-01T00:00", "²%s{}\\'\"" * 500]


@pytest.fixture
def addresses(world):
    """Every page that a steward with all roles can open, in an organization with a script in every text."""
    operator, steward, writer = world.operator, world.steward, world.writer
    for role in Role:
        give_role(operator, steward.user, role, reason=SCRIPT)
    change_organization(operator, name=SCRIPT, time_zone="Asia/Kolkata", edit_window_days=15)
    change_domain(operator, "north", name=SCRIPT, reason=SCRIPT)
    for member in (steward, writer):
        change_user(operator, member.user, full_name=SCRIPT, email="")
    team = create_team(operator, SCRIPT)
    join_team(operator, team, writer.user)
    give_grant(operator, team, "north", Scope.READ_ONLY, reason=SCRIPT)
    issue_token(operator, writer.user, label=SCRIPT)
    fields = {
        "tags": [SCRIPT],
        "metadata": {SCRIPT: SCRIPT},
        "references": [{"url": f"https://example.org/{SCRIPT}", "title": SCRIPT, "role": SCRIPT}],
        "reason": SCRIPT,
    }
    kind = add_knowledge_type(operator, SCRIPT, guidance=SCRIPT)
    mid = writer.save(f"Depot {SCRIPT}", knowledge_type_id=kind.pk, **fields)
    writer.call("update", mid=mid, content=f"{SCRIPT} The depot has moved.", reason=SCRIPT)
    waiting = writer.save(f"Rule {SCRIPT}", knowledge_type_id=RULE, supersedes=mid, parent_mid=mid, **fields)
    world.settle()

    return [
        *every_address(steward, memory=[waiting, mid], domain=[world.north], user=[writer.user]),
        url("ask", q=f"depot {SCRIPT}"),
        url("memories_memory_restore_version", mid, version=1),
    ]


def test_a_script_in_any_field_stays_text_and_no_input_gives_a_500(world, addresses):
    admin = world.steward.admin
    pages = {address: admin.get(address, follow=True) for address in addresses}
    for address, shown in pages.items():
        assert shown.status_code < 500, address
        if not shown["Content-Type"].startswith("text/html"):
            continue
        html = text_of(shown)
        assert "<script>alert" not in html, address
        assert "default-src 'self'" in shown["Content-Security-Policy"], address
        if shown.status_code != 200 or shown.redirect_chain or "<main" not in html:
            continue
        fields = fields_of(shown)
        names = {name for name in fields if not name.startswith(("_", "action-", "csrf"))}
        for value in ODD if names or address.endswith("history/") else ():
            odd = dict.fromkeys(names, value)
            if "_step" in html:
                sent = admin.post(address, odd | {"_step": "confirm"})
            else:
                paging = ("p", "o") if "cl" in shown.context else ("from", "before")
                sent = admin.get(address.partition("?")[0], odd | dict.fromkeys(paging, value))
            assert sent.status_code < 500, (address, value)


def test_a_nul_character_is_refused_wherever_it_is_sent(world):
    admin = world.steward.admin
    assert admin.get(url("memories_memory_changelist", q="a\0")).status_code == 400
    assert admin.get(url("memories_memory_change", "a\0")).status_code == 400
    assert admin.post(url("memories_memory_retire_many"), {"_selected_action": "a\0"}).status_code == 400


def test_no_id_gives_a_500(world):
    for role in Role:
        give_role(world.operator, world.steward.user, role)
    for name, arguments in routes():
        for pk in ("9" * 30, "é") if arguments and name.endswith("_change") else ():
            assert world.steward.admin.get(url(name, pk)).status_code == 404, name


@given(*[st.text("ab 1.<&\n字", max_size=30)] * 2)
def test_a_diff_holds_exactly_both_texts(old, new):
    def text(html, without="none"):
        html = re.sub(f"<{without}>.*?</{without}>", "", html, flags=re.DOTALL)
        return re.sub("</?(ins|del)>", "", html).replace("&lt;", "<").replace("&amp;", "&")

    diff = word_diff(old, new)
    assert (text(diff.old), text(diff.new)) == (text(diff.both, "ins"), text(diff.both, "del")) == (old, new)


def test_a_diff_marks_whole_words_and_figures():
    assert word_diff("Cost × 1.30 now", "Cost × 1.45 now").both == "Cost × <del>1.30</del><ins>1.45</ins> now"
