"""The English words by which people and agents show what they are doing."""

import re


def _anywhere(choices: str) -> re.Pattern[str]:
    """Choices are separated by bars or line breaks. An apostrophe may be curly, or left out."""
    pattern = "|".join(line.strip() for line in choices.strip().splitlines()).replace("'", "['’]?")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)".replace(" ", r"\s"), re.IGNORECASE)


def _opening(choices: str) -> re.Pattern[str]:
    return re.compile(
        rf"\A\W*(?:(?:ok|okay|hm+|oh|ah|so|well)\W+)?{_anywhere(choices).pattern}", re.IGNORECASE
    )


_FILLER = _anywhere("""
    y|n|yes|yeah|yep|no|nope|ok|okay|sure|hi|hello|hey|there|claude|warmup|thanks|thank you|please|pls|and
    now|continue|go on|go ahead|keep going|carry on|proceed|resume|try again|retry|do it|do that|let's|go
    next|(?:from )?where (?:you|we) left off|(?:with )?the last task|good|great|perfect|excellent|nice|cool
    done|lgtm|(?:sounds|looks) good|you're (?:absolutely )?(?:right|welcome)
    (?:great|good) (?:question|catch|point|idea)
""")


def is_filler(text: str) -> bool:
    """Whether it would fit any task."""
    return len(text) < 120 and not re.search(r"[^\W\d]", _FILLER.sub("", text))


COURTESY = re.compile(
    r"\A(?:(?:plan|task|(?:new|different|separate|next|unrelated)(?: \w+)?|switching \w+)\s?[:,.—-]\s+"
    r"|(?:hi|hey|hello|claude|ok|okay|so|now|next|please|pls|also|great|thanks|let['’]?s"
    r"|(?:can|could|would) (?:you|we)|i(?:['’]d| would) like (?:you )?to|(?:i|we) (?:want|need) (?:you )?to"
    r"|help me(?: to)?|ugh|hm+|oh|cool|nice|btw|by the way|meanwhile|in the meantime|one more thing"
    r"|quick (?:one|question)|while (?:that|it|this)(?:['’]s| is)? \w+(?=,))[\s,.!:]+)+",
    re.IGNORECASE,
)
PREAMBLE = _opening(r"""
    you are an?|you're an?|traceback|file ".*", line|at \S+ \(.*|here's (?:a |the |my )?(?:summary|what)
    (?:summary|overview) of|what (?:i|was) (?:did|done|changed)|let me|now i (?:have|understand|see)
""")

# In a person's words.
CORRECTION = re.compile(
    _opening(
        """
        no(?! (?:problem|worries|need|rush|more))|nope|wrong|stop(?! the| here| for)|wait(?! for| until)
        not (?:quite|that)|(?:don't|do not)(?! forget| worry)|actually,? (?:no|i wanted|don't)
    """
    ).pattern
    + "|"
    + _anywhere(r"""
        (?:that|this|it)(?:'s| is| was) (?:still )?(?:wrong|incorrect|broken|not (?:right|correct|it|working))
        (?:that|this|it) isn't (?:right|correct|working|what)|you(?:'re|'ve)? \w+ the wrong
        not what i|i (?:said|told you|meant|didn't ask)
        you (?:broke|forgot|missed|misunderstood|didn't|ignored)
        (?:that|it|this) (?:didn't|doesn't|did not|does not) (?:work|help|fix)|why did you|same error
        still (?:fail\w*|broken|wrong|crash\w*|not|doesn't|getting|happen\w*)
        (?:undo|revert) (?:that|this|it)
    """).pattern,
    re.IGNORECASE,
)
GREETING = _opening("hi|hello|hey|warmup|thanks|thank you")
NO = _opening("no|nope")
# These lead on to other work as easily as to more of the same.
CONNECTIVE = _opening("and|also|then|why")
FOLLOW_UP = _opening("""
    yes|yeah|yep|sure|and|but|also|then|why|what about|how about|same|option|go ahead|go with|it|it's|that
    that's|now (?:the|it|i)|(?:i'm )?getting|i (?:get|got|see)|traceback
    (?:(?:now|please|can you) )*(?:commit|push|(?:make|do|run|try|fix|change|test) (?:it|that|this|them))
""")
# A request that names no subject of its own has that of the work in hand.
WRAPPING_UP = _anywhere(r"""
    (?:for|about|of) (?:all (?:of )?)?(?:this|that|it|(?:these|the|those) changes|what (?:we|you) did)\W*\Z
    (?:changelog(?: entry)?|post-?mortem|pr(?: description)?|pull request|commit message)\W*\Z
""")
NEXT_STEP = _opening("now")
ADDITION = _anywhere(r"also|as well|too\W*\Z")
_TASKS = (
    "add|brainstorm|build|create|debug|design|draft|find out|fix|implement|investigate|look into|migrate|plan"
    "|port|refactor|research|set up|upgrade|write"
)
REQUEST = _anywhere(rf"""
    (?:^|(?<=[.,!?:] )|(?:now|next|ok|please|can you|could you|let's|help me) )(?:{_TASKS})
    (?:i|we)(?: need| want|'d like)
""")
RESUMPTION = _anywhere(r"""
    continu(?:e|ing)|resum(?:e|ing)|pick(?:ing)? (?:\w+ )?up|back (?:to|on)|left off|carry(?:ing)? on
    finish(?:ing)?|yesterday|last (?:time|session|week)|previous session|where were we
""")
NEW_TOPIC = _anywhere("""
    (?:new|different|separate|another|next) (?:task|topic|subject)|next (?:thing|up|feature)
    (?:different|separate) (?:thing|issue|question)|unrelated(?=[:,]| (?:question|task|thing|note|but))
    switch(?:ing)? (?:gears|topics?|tasks?)|separately,|something (?:else|different)(?=[:.]| entirely)
    change of (?:topic|subject)
""")
ACCEPTANCE = _anywhere("""
    thanks|thank you|thx|lgtm|ship it|merged?(?: it)?(?=[.!,]|$)|looks (?:good|great)|perfect
    all (?:good|green|done)|(?:that|it|this) (?:works|worked|(?:fixed|did|solved) it)
    works (?:now|great|perfectly)|we're done|resolved
""")
STOPPING = _anywhere(r"""
    (?:continue|finish|resume|rest|up|this|it) (?:\w+ )?(?:tomorrow|later|next (?:time|week|session))
    stop here|(?:stop|enough|all|it|done) for (?:today|now|tonight)
""")
RESERVATION = _anywhere("so far|but|however|except")
DELIGHT = _anywhere(r"""
    wow|whoa|amazing|awesome|brilliant|beautiful(?:ly)?|fantastic|incredible|genius|magical|wonderful|eureka
    breakthrough|love (?:it|this|that)|nailed it|blown away|mind.?blowing|hell yes|holy \w+|perfect!|yes!!+
    🎉|🤯|😍|exactly what i (?:wanted|needed|was (?:hoping|looking) for)|game.?changer
    gorgeous|stunning|so cool
""")
DOUBT = _anywhere(r"not|(?:is|was|does|did|do|wo)n't|but|broke\w*|wrong|fail\w*|bad|terrible|slow")
WISH = _anywhere("never|make|would|should|more")
GIVING_UP = _anywhere("""
    never ?mind|forget (?:it|that|this|about)|giv(?:e|ing) up|(?:drop|scrap|abandon|shelve) (?:it|that|this)
    not worth (?:it|the)|(?:not|isn't) (?:going|getting) anywhere|going nowhere|dead end|abandon(?:ing|ed)
""")
STARTING_OVER = _anywhere("""
    start(?:ing)? (?:over|again)|from scratch|scrap (?:it|that|this|the)|different approach|supersedes?
    (?:forget|drop|abandon) .{0,100}instead
""")
BLOCKED = _anywhere(r"""
    block(?:ed|er|ing|s)|unblock\w*|before (?:we|i|you) (?:can|continue|go on)|prerequisite
    first,? (?:we|i|you) (?:need|have) to|(?:need|have) to (?:\w+ ){1,8}first
    can't (?:continue|proceed|go on)
""")
INCIDENT = _anywhere(r"""
    outage|(?:an|the|production|live) incident(?! (?:page|form|model|table|template))|incident:|sev ?-?[012]
    p0|(?:prod|production|site|service|checkout|api)(?: \w+)? (?:is|are|went) down|data loss|got paged
    on fire|hotfix|(?:prod|production)(?: \w+){0,2} (?:is|are) (?:broken|failing|crashing|returning 5\w+)
    security breach|(?:down|failing|crashing|broken|5\d\ds?) in (?:prod|production)
    leaked (?:key|token|secret|credential)s?|(?:pager|pagerduty|opsgenie) (?:is going off|went off|fired)
    (?:urgent|emergency)[:!].{0,100}(?:down|5\d\ds?|failing|crashing|can't|cannot)|(?:being|was|been) paged
""")
RULE = _anywhere(
    "from now on|in (?:the )?future|remember (?:to|that)|lesson|^(?:please )?(?:always|never(?! mind))"
)

# In an agent's words.
DONE = _anywhere("""
    done|fixed|implemented|completed?|finished|resolved|committed|pushed|merged|deployed|all set|ready
    pass(?:es|ed|ing)?|green|now works?
""")
NOT_DONE = _anywhere(r"""
    still (?:fail\w*|broken|needs?|to do)
    (?:couldn't|could not|unable to|can't|cannot) (?:fix|find|finish|proceed)
    not (?:yet|done|finished|fixed|complete)|blocked (?:on|by)|waiting (?:for|on)|remains? to|left to do
    next,? i'll|(?:should|shall) i (?:go ahead|proceed|start)\?|before (?:this|it) is ready
    (?:(?:is|are|still) (?:failing|red)|(?:not|aren't|isn't) passing)(?!.*\b(?:fixed|now|pass(?:es)?)\b)
""")
FINDING = _anywhere("""
    root cause|turn(?:s|ed) out
    the (?:real |actual |underlying )?(?:problem|issue|bug|cause|culprit) (?:is|was)
    (?:is|was|were) caused by|lesson|gotcha|key insight
    (?:fail(?:s|ed)|broke|crashed|happen(?:s|ed)) because
""")
INTENTION = _anywhere("let me|let's|i'll|i will|i need to|might|may be|maybe|whether")

TECHNICAL = _anywhere(r"""
    bugs?|errors?|exceptions?|tests?|refactor\w*|api|endpoints?|database|sql|quer(?:y|ies)|migrations?
    deploy\w*|ci|compil\w+|functions?|server|cache|config\w*|docker\w*|scripts?|schema|implement\w*|debug\w*
    code|parser|fix
""")
CREATIVE = _anywhere(r"""
    brainstorm\w*|story|stories|poems?|essays?|blog|newsletter|taglines?|slogans?|brand\w*|logos?|palette
    lyrics|illustrations?|typography|mock-?ups?|narrative|chapters?|novel|marketing|copywriting|headlines?
    tone|pitch|campaign|storyboard|moodboard|aesthetics?|creative|playful|artwork|prose|announcement
    name ideas|(?:a name|names) (?:for|and)|(?:some|ad|hero|landing page|website) copy|funny|witty|catchy
    songs?|haikus?|screenplay|protagonist|speech
""")
