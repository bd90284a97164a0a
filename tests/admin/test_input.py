"""Whatever is typed stays text, and nothing that is sent gives a 500, on any page of any app."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domains.actions.domains import change_domain
from domains.actions.grants import give_grant
from domains.actions.organizations import change_organization
from domains.actions.roles import give_role
from domains.actions.teams import create_team, join_team
from domains.actions.tokens import issue_token
from domains.actions.users import change_user
from domains.admin import site, word_diff
from domains.models import Role, Scope
from memories.actions.types import add_knowledge_type
from tests.admin.pages import fields_of, routes, text_of, url
from tests.cast import RULE

SCRIPT = "\"'><script>alert(1)</script>"
ODD = ["", "\0", "-1", "9" * 30, "²", "0001-01-01T00:00", "%s{}\\'\"", "é" * 3000]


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

    reach = steward.admin.get(url("ask")).wsgi_request.reach
    rows = {
        f"{model._meta.app_label}_{model._meta.model_name}_": list(model_admin.visible(reach)[:1])
        for model, model_admin in site._registry.items()
    }
    rows |= {
        "memories_memory_": [waiting, mid],
        "domains_domain_": [world.north],
        "domains_user_": [writer.user],
    }
    found = [url("ask", q=f"depot {SCRIPT}"), url("memories_memory_restore_version", mid, version=1)]
    for name, arguments in routes():
        pks = next((pks for prefix, pks in rows.items() if name.startswith(prefix)), [])
        found += [url(name, pk) for pk in pks] if arguments == 1 else [url(name)] * (not arguments)
    return found


def test_a_script_in_any_field_stays_text(world, addresses):
    for address in addresses:
        response = world.steward.admin.get(address, follow=True)
        assert response.status_code < 500, address
        if response["Content-Type"].startswith("text/html"):
            assert "<script>alert" not in text_of(response), address
            assert "default-src 'self'" in response["Content-Security-Policy"], address


def test_no_input_gives_a_500(world, addresses):
    admin = world.steward.admin
    for address in addresses:
        shown = admin.get(address)
        html = text_of(shown)
        if shown.status_code != 200 or "<main" not in html:
            continue
        fields = fields_of(shown)
        names = {*fields, "p", "o", "from", "before", "version"} - {"csrfmiddlewaretoken"}
        for value in ODD:
            odd = dict.fromkeys(names, value)
            if "_step" in html:
                sent = admin.post(address, odd | {"_step": "confirm"})
            else:
                own = names if re.search("history|ledger", address) else names - {"from", "before", "version"}
                sent = admin.get(
                    address.partition("?")[0], {n: value for n in own if not n.startswith(("_", "action"))}
                )
            assert sent.status_code < 500, (address, value)


def test_no_id_gives_a_500(world):
    for role in Role:
        give_role(world.operator, world.steward.user, role)
    for name, arguments in routes():
        for pk in ("\0", "9" * 30, "é") if arguments and name.endswith("_change") else ():
            assert world.steward.admin.get(url(name, pk)).status_code == 404, name


@settings(derandomize=True, max_examples=100, deadline=None)
@given(*[st.text("ab 1.<&\n字", max_size=30)] * 2)
def test_a_diff_holds_exactly_both_texts(old, new):
    def text(html, without="none"):
        html = re.sub(f"<{without}>.*?</{without}>", "", html, flags=re.DOTALL)
        return re.sub("</?(ins|del)>", "", html).replace("&lt;", "<").replace("&amp;", "&")

    diff = word_diff(old, new)
    assert (text(diff.old), text(diff.new)) == (text(diff.both, "ins"), text(diff.both, "del")) == (old, new)


def test_a_diff_marks_whole_words_and_figures():
    assert word_diff("Cost × 1.30 now", "Cost × 1.45 now").both == "Cost × <del>1.30</del><ins>1.45</ins> now"
