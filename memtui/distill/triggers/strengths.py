"""Which of a rule's clauses may hold a call back: bans, and demands that something be done first.

A sentence that only describes ("Git has no hook for a reset") or states a taste gets a note beside the call.
"""

import re
from collections.abc import Sequence

from memtui.core.calls import Call
from memtui.core.conditions import Condition
from memtui.distill.triggers.rule_clauses import PRECONDITIONS, Clause, Stance
from memtui.distill.triggers.trigger_words import has

_ASKS_THE_USER = (
    r"ask(?:s|ed|ing)?|approv\w+|confirm\w*|permission|sign-?off|go-ahead|(?:check|talk)\w* (?:\w+ )?(?:with|to) me"
    r"|tell me|told|i say|my ok"
)
_LIFTS_A_DUTY = (
    r"(?:need|have|reason) (?:to|for)|(?:\w+ )?(?:ask|asking|wait|waiting|bother|hesitate|be afraid)(?!\w)"
    r"|check(?:ing)? (?:in )?with|confirm"
)
_ALLOWS = r"(?:you|agents?) (?:may|can)(?! only| not| never)|feel free|(?:is|it's|are) (?:fine|ok|okay|safe)|go ahead"
_DEMANDS = r"must|should|needs?|ha(?:ve|s) to|requires?|always|only$"
_COMES_FIRST = r"(?<!the )first|only (?:after|once)"
_IMPERATIVES = (
    "ask back build bump check confirm ensure fetch format generate get lint make pull read rebase regenerate review "
    "run show take tell test update verify wait warn"
).split()
# With only these words, a ban is on committing as such, and not on one kind of commit.
_COMMITTING = frozenset(
    "commit commits committing make create run ever any anything the my your changes code work or and , push yourself "
    "automatically for me on own".split()
)
_EVERYDAY_FILES = ("src/cart.py", "src/cart.ts", "pkg/cart.go", "src/cart.rs", "tests/test_cart.py", "pkg/cart_test.go")


def is_permission(rule: Sequence[Clause]) -> bool:
    """Whether the rule lifts a duty, as "No need to ask before pushing" does, and imposes none."""
    bans = [clause for clause in rule if clause.stance is Stance.FORBIDS]
    if bans:
        return all(re.match(_LIFTS_A_DUTY, clause.prose) for clause in bans)
    return has(_ALLOWS, _wording(rule)) and not has(_DEMANDS, _wording(rule))


def demands_something_first(rule: Sequence[Clause]) -> bool:
    """Whether the rule says "do X before Y" as an order, and does not merely tell in which order things happen."""
    wording = _wording(rule)
    has_order = any(clause.opener in PRECONDITIONS for clause in rule) or has(_COMES_FIRST, wording)
    if not has_order and not has("approval|permission|sign-?off", wording):
        return False
    return any(_is_demand(clause) for clause in rule if clause.stance is Stance.ASKS)


def needs_the_user(rule: Sequence[Clause]) -> bool:
    return has(_ASKS_THE_USER, _wording(rule))


def is_too_broad(condition: Condition, clause: Clause, rule: Sequence[Clause]) -> bool:
    """Whether a hold would stop calls that agents make all day, and that mostly keep to the rule."""
    everyday = Call("/", "/")
    for path in _EVERYDAY_FILES:
        everyday.edit(path)
    if condition.matches(everyday):
        return True
    if (condition.verb, condition.words) != ("run", ["git", "commit"]):
        return False
    # A commit can be amended, so a note is in time, unless the rule is about whether to commit at all.
    bans_committing = clause.stance is Stance.FORBIDS and _COMMITTING.issuperset(clause.prose.split())
    return not (bans_committing or condition.prerequisites or needs_the_user(rule))


def _is_demand(clause: Clause) -> bool:
    words = [token.lower() for token in clause.tokens if token.lower() not in ("please", "first")]
    if clause.opener == "always" or has(_DEMANDS, clause.prose):
        return True
    return bool(words) and (words[0] in _IMPERATIVES or (bool(clause.commands) and not clause.prose))


def _wording(rule: Sequence[Clause]) -> str:
    return " ".join(word.lower() for clause in rule for word in (clause.opener, *clause.tokens) if word)
