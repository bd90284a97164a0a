"""The general English that screening knows. Other languages are compared by their words and digits alone."""

import re

from memories.search.terms import terms


def _stems(words: str) -> list[str]:
    return [terms(word)[0] for word in words.split()]


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words on one line say the same thing; those after the bar say its opposite.
_MEANINGS = """
    allow permit welcome | forbid forbidden prohibit ban banned disallow block deny barred
    require mandatory compulsory obligatory need necessary | optional voluntary
    enable activate | disable deactivate
    include inclusive | exclude omit
    accept | reject refuse decline
    before prior ahead | after afterwards
    automatic automatically automated | manual manually
    public publicly | private privately confidential
    internal internally | external externally
    open | close shut
    true | false
    increase rise raise | decrease reduce
    above exceed | below
    higher highest | lower lowest
    newest latest newer | oldest earliest older
    ascending | descending
    advance upfront prepaid | arrears
    succeed pass | fail
    permanent permanently | temporary temporarily
    online | offline
    remote remotely | onsite
    shared | dedicated
    synchronous synchronously sync | asynchronous asynchronously async
    visible shown | hidden
    encrypted | plaintext
    gross | net
    fixed | variable
    stateful | stateless
    eager eagerly | lazy lazily
    grant | revoke
    keep kept retain preserve | delete erase purge remove discard destroy wipe
    employee staff personnel
    customer client
    supplier vendor
    buy bought purchase
    begin began start commence
    end finish
    maximum max cap limit largest ceiling
    minimum min smallest least
    cost price fee charge
    pay paid payment
    sell sold
    send sent
    hold held
    write wrote written
    tell notify inform
    reply respond response answer
    own owner ownership
    lead led leader
    run ran
    expire expiry expiration
    approve approval
    retry attempt
    production prod
    database db
    repository repo
    configuration config
"""


def _meanings() -> dict[str, tuple[str, bool]]:
    meanings: dict[str, tuple[str, bool]] = {}
    for line in _MEANINGS.strip().splitlines():
        same, _, opposite = line.partition("|")
        meaning = _stems(same)[0]
        meanings |= dict.fromkeys(_stems(same), (meaning, False))
        meanings |= dict.fromkeys(_stems(opposite), (meaning, True))
    return meanings


# From a stem to the stem that stands for its meaning, and whether it is the opposite of that.
MEANINGS = _meanings()


def _keys(words: str) -> frozenset[str]:
    return frozenset(MEANINGS.get(stem, (stem,))[0] for stem in _stems(words))


NEGATIONS = _words("not no never cannot nor neither none nobody nothing non without")
NEGATING_PREFIXES = ("un", "non", "in", "im", "ir", "il", "dis")
# These are opposites only of each other: "off" denies nothing in a statement about time off.
COUNTERPARTS = {
    _stems(word)[0]: frozenset(others.split()) | _keys(others)
    for word, others in {
        "off": "on",
        "down": "up",
        "out": "in",
        "under": "over",
        "less": "more",
        "outside": "inside within",
        "free": "paid charged",
        "paused": "live active running resumed",
        "suspended": "live active running resumed",
        "cancelled": "confirmed approved",
    }.items()
}
# They add nothing to what a statement claims.
FILLERS = _words(
    """all always each every per get gets got now currently still longer via through up within only
    both either anyone everyone once ever already again itself themselves way use uses used using""",
)
# "May" and "must" are stop words, so their spelled-out forms count for their polarity only.
MODALS = _keys("allow require")
EXCEPTIONS = _keys("except exception exempt exemption waive waiver unless despite override otherwise")
CONDITIONS = _words("if when whenever while unless until during")
COPULAS = _words("is are was were be remains")
ARTICLES = _words("the a an our their its")
THRESHOLDS = _keys("over under above below than beyond exceeding")
# After one of these, a value may say which case is meant.
CASES = ARTICLES | _words("of for with within") | _keys("before")
PRONOUNS = _words("it its they their he his she her this that these those")
# Opening a statement, these are verbs, where other words with an opposite describe its subject.
COMMANDS = _keys("allow require enable include accept keep increase before")

# Many things can be true of these at once: supporting one format says nothing against another.
OPEN_ENDED = _keys(
    """support integrate include offer provide available accept allow compatible work contain cover sell speak
    publish export import member attend certified depend add also can may has have another""",
)
KEEP, BEFORE = _stems("keep before")
# Only one party does these to a thing.
SOLE_ROLES = _keys("own lead manage head chair responsible accountable maintain approve sole alone")
# The number after one of these is a name.
NUMBERED = _keys(
    "tier level sev severity priority phase stage step room floor zone week sprint round grade number"
)
# On a line of their own, these describe the note itself.
STAMPS = _keys("date time created updated modified version author status id")
# A thing has one such date or time.
MILESTONES = _keys("start end expire due deadline renew renewal launch cutoff date")

# Each line lists alternatives: a statement about one says nothing about the others.
ALTERNATIVES = [
    _keys(line)
    for line in (
        "production staging development dev sandbox qa preview",
        "free basic starter standard plus pro premium business enterprise",
        "bronze silver gold platinum",
        "emea apac latam americas europe eu asia africa uk usa domestic international",
        "north south east west",
        "spring summer autumn winter",
        "weekday weekend",
        "ios android windows macos linux",
        "mobile desktop web",
        "junior senior",
        "employee contractor",
        "minimum maximum average",
        "start end",
        "inbound outbound",
        "upload download",
        "read write",
    )
]
# In a title they only say what kind of value follows.
QUANTITIES = _keys(
    "rate cost time date day period length limit size amount duration deadline window retention"
)
# In a title they describe the note, not its subject.
TITLE_WORDS = _keys(
    """note notes answer summary copy copied saved search result recap reminder update updated new old current
    revised latest draft final detail info information overview fact faq question policy rule guideline guide
    memo decision correction change company general default quick version today memory entry item test
    first second third original duplicate""",
)

_AUXILIARY = re.compile(r"\b(?:is|are|be|must|should|can|may)\b", re.I)
_PAST = re.compile(
    r"\b(?:\w+[^\We]ed|agreed|paid|sent|spent|took|sold|bought|got|made|met|won|lost|ran|went|came|gave|left"
    r"|grew|fell|rose|saw|said|told|wrote)\b",
    re.I,
)


def is_past(text: str) -> bool:
    """Whether a statement may report an event. Two events are two facts, however alike."""
    if re.search(r"\b(?:was|were|had|did|today|yesterday)\b", text, re.I):
        return True
    past = _PAST.search(text)
    return bool(past and not _AUXILIARY.search(text))
