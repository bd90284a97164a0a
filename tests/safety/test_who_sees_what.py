"""Random histories of writes and grants, after each step of which Cerebro must agree with a simple model."""

from itertools import count

from django.db import transaction
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.cast import draft
from tests.privacy.helpers import erase
from tests.safety.model import AGENTS, EVERYONE, MEMBERS, Model, Note
from tests.stewardship import helpers as stewardship

# With more, members would seldom meet in one.
MOST_DOMAINS = 4

members, numbers = st.sampled_from(MEMBERS), st.integers(0, 59)
scopes = st.sampled_from(["read_write", "read_only"])


def pick(choices, number):
    return list(choices)[number % len(choices)]


def someone(number, may):
    """Mostly somebody who may, or nearly every step would be a refusal."""
    return pick([*filter(may, EVERYONE)] * 4 + EVERYONE, number)


def text(word):
    return f"The locker word is {word}."


class WhoSeesWhat(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.model, self.touched, self.checked = world, Model(), [], None
        self.words = (f"quill{number}fern" for number in count())
        self.start = transaction.savepoint()

    def teardown(self):
        self.world.verify_chain()
        transaction.savepoint_rollback(self.start)

    def attempt(self, who, allowed, verb, **payload):
        response = getattr(self.world, who).post(verb, **payload)
        assert response.status_code in ((200, 201) if allowed else (400, 403, 404, 409)), response.content
        return allowed and response.json()

    def write(self, who, domain, private, old=None, allowed=True):
        allowed &= self.model.writes(who, domain) and (who in AGENTS or not private)
        word, scope = next(self.words), "private" if private else "shared"
        payload = draft(text(word), title="Locker", domain=domain, scope=scope, supersedes=old)
        if saved := self.attempt(who, allowed, "save", **payload):
            self.model.notes[saved["mid"]] = Note(word, who, private, [domain])
            self.touched.append(saved["mid"])
        return saved and saved["mid"]

    def choose(self, number, mids=None):
        mid = pick(mids or self.model.notes, number)
        self.touched.append(mid)
        return mid, self.model.notes[mid]

    def choose_editor(self, who, number):
        mid, note = self.choose(number)
        return someone(who, lambda each: self.model.edits(each, mid)), mid, note

    @initialize()
    def begin(self):
        for domain, private in ("north", False), ("north", True), ("south", False):
            self.write("writer", domain, private)
        self.touched.clear()

    @rule(who=numbers, domain=numbers, private=st.booleans())
    def save(self, who, domain, private):
        domain = pick(self.model.grants, domain)
        self.write(someone(who, lambda each: self.model.writes(each, domain)), domain, private)

    @rule(who=numbers, note=numbers, domain=st.none() | numbers, scope=numbers)
    def supersede(self, who, note, domain, scope):
        who, mid, old = self.choose_editor(who, note)
        private = pick([old.private] * 3 + [not old.private], scope)
        allowed = self.model.edits(who, mid) and old.standing == "current" and (old.private or not private)
        place = old.domain if domain is None else pick(self.model.grants, domain)
        if successor := self.write(who, place, private, mid, allowed):
            old.change(standing="superseded", successor=successor)

    @rule(who=numbers, note=numbers)
    def edit(self, who, note):
        (who, mid, note), word = self.choose_editor(who, note), next(self.words)
        allowed = self.model.edits(who, mid) and note.standing != "erased"
        if self.attempt(who, allowed, "update", mid=mid, content=text(word)):
            note.change(word=word)

    @rule(who=numbers, note=numbers, domain=numbers)
    def move(self, who, note, domain):
        who, mid, note = self.choose_editor(who, note)
        target = pick([each for each in self.model.grants if each != note.domain], domain)
        allowed = self.model.edits(who, mid) and self.model.writes(who, target) and note.standing != "erased"
        if self.attempt(who, allowed, "update", mid=mid, domain=target):
            note.change(target)

    @rule(who=numbers, note=numbers)
    def retire(self, who, note):
        who, mid, note = self.choose_editor(who, note)
        done = self.attempt(who, self.model.edits(who, mid), "update", mid=mid, status="INACTIVE")
        if done and note.standing == "current":
            note.change(standing="retired")

    @rule(who=members, domain=numbers, scope=scopes)
    def grant(self, who, domain, scope):
        domain, user = pick(self.model.grants, domain), getattr(self.world, who).name
        self.attempt(
            "steward", True, "config", action="add_user_domain", domain=domain, user=user, scope=scope
        )
        self.model.grants[domain][who] = scope

    @rule(by=st.sampled_from(["steward", "steward", "writer"]), grant=numbers)
    def revoke(self, by, grant):
        held = [
            (domain, who)
            for domain, holders in self.model.grants.items()
            for who in MEMBERS
            if who in holders
        ]
        if not held:
            return
        domain, who = pick(held, grant)
        payload = {"action": "remove_user_domain", "domain": domain, "user": getattr(self.world, who).name}
        if self.attempt(by, by == "steward", "config", **payload):
            del self.model.grants[domain][who]
            self.touched += [mid for mid, note in self.model.notes.items() if note.domain == domain][-1:]

    def splittable(self):
        return [mid for domain in self.model.grants for mid in self.model.splittable(domain)]

    @precondition(lambda self: len(self.model.grants) < MOST_DOMAINS and self.splittable())
    @rule(note=numbers, admitted=st.dictionaries(members, scopes))
    def split(self, note, admitted):
        mid, note = self.choose(note, self.splittable())
        world, slug = self.world, f"part_{len(self.model.grants)}"
        chosen = {getattr(world, who): scope for who, scope in admitted.items()}
        order = stewardship.split(world.steward, stewardship.domain(world, note.domain), [mid], chosen, slug)
        stewardship.carry_out(world.steward, order)
        self.model.grants[slug] = {"steward": "steward", **admitted}
        for moved in self.model.with_predecessors(mid):
            self.model.notes[moved].change(slug)
            self.touched.append(moved)

    @rule(note=numbers)
    def erase(self, note):
        mid, note = self.choose(note)
        if note.standing != "erased":
            erase(self.world, mid)
            note.change(standing="erased")

    @invariant()
    def everyone_sees_what_the_model_says(self):
        state = repr(vars(self.model))
        if state != self.checked:  # What a refused step did wrongly shows after the next that is not.
            for who in EVERYONE:
                assert set(getattr(self.world, who).mids(mode="list")) == self.model.lists(who), who
                for mid in dict.fromkeys(self.touched):
                    self.check_loading(who, mid)
                    # History is slow to read, and hides more than loading does only after these.
                    note = self.model.notes[mid]
                    if who != "steward" and (len(set(note.domains)) > 1 or note.standing == "erased"):
                        self.check_history(who, mid)
            self.checked, self.touched = state, []

    def check_loading(self, who, mid):
        note, response = self.model.notes[mid], getattr(self.world, who).post("load", mid=mid)
        assert response.status_code == (200 if self.model.sees(who, mid) else 404), who
        for memory in response.json().get("memories", []):
            assert (memory["domain"], memory["version"]) == (note.domain, len(note.domains))
            assert (memory["status_reason"] or "current") == note.standing
            assert memory["content"] == ("" if note.standing == "erased" else text(note.word))
            shown = note.successor and self.model.sees(who, note.successor)
            assert memory["superseded_by"] == (note.successor if shown else None), who

    def check_history(self, who, mid):
        note, history = self.model.notes[mid], getattr(self.world, who).get(f"memories/{mid}/history")
        readable = [domain for domain in note.domains if self.model.reads(who, domain)]
        shown = [version["domain"] for version in history.json().get("results", [])]
        assert shown == (readable if self.model.sees(who, mid) else []), who
        assert note.standing != "erased" or "quill" not in history.text

    @rule(who=st.sampled_from(EVERYONE))
    def search(self, who):
        assert set(getattr(self.world, who).mids(query="locker word", limit=100)) == self.model.lists(who)


def test_cerebro_agrees_with_the_model(world):
    for who in EVERYONE:
        getattr(world, who).call("init")  # Before the first savepoint, so that every history has them.
    budget = settings(
        max_examples=6,
        stateful_step_count=25,
        phases=[Phase.generate],  # A history is short enough to read, and shrinking one takes minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(8)(lambda: WhoSeesWhat(world)), settings=budget)
