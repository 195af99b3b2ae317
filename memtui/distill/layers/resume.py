"""The resume card: where work on a branch stands. It is made afresh from the turns each time that it is asked for."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.core import marker
from memtui.distill.language import commands
from memtui.distill.language.clauses import sentences
from memtui.distill.layers import goals
from memtui.records import Action, Field, Purpose, Role, Session, Turn
from memtui.store import Store
from memtui.text import one_line

_SESSIONS_LOOKED_AT = 6
_LATER_REQUESTS = 3
_FOLLOW_UPS = 5
_FILES = 12
_REPORT = 1_100
_SUBSTANTIAL = 250

_OPEN = re.compile(
    r"\b(?:still (?:open|to do|needs?|fail\w*|missing|pending)|not yet|to-?do|follow-ups?|next steps?"
    r"|remain(?:s|ing)? (?:uncommitted|open|work|to)"
    r"|left to do|(?:I )?(?:haven['’]t|have not|did not|didn['’]t|could not|couldn['’]t) (?:yet )?(?:run|test|push"
    r"|commit|verif|chang|touch|add|updat)\w*"
    r"|(?:you['’]ll|you will|will|you still) need|(?:want|would you like) me to|should I|needs? (?:a )?force-push"
    r"|are uncommitted)",
    re.IGNORECASE,
)
_OPEN_HEADING = re.compile(
    r"^[#*_\d.\s]*(?:next steps?|to-?dos?|remaining\b.*|still open|follow-ups?|open \w+|pending tasks?)[*_:\s]*$",
    re.IGNORECASE,
)
_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(?:\[ \] )?(.+)")
_PLAN_FILE = re.compile(r"[\w~./-]*(?:plan|todo|roadmap|spec|design|tasks?|refactor|prd)[\w./-]*\.md\b", re.IGNORECASE)
_TEST_SUMMARY = re.compile(
    r"^[=\s]*(.*\b\d+ (?:passed|failed|tests?|examples?)\b.*?|(?:--- )?FAIL\b.*?|test result:.*?)[=\s]*$", re.MULTILINE
)
_STATE_SECTION = re.compile(
    r"^[#*\d. ]*(?:current work|current state|progress|in progress)\b", re.IGNORECASE | re.MULTILINE
)
_COMMIT = re.compile(r"^\[\S+ [0-9a-f]{7,}\] .{1,120}", re.MULTILINE)
_SCRATCH = ("/tmp/", "/private/tmp/", "/var/folders/")


@dataclass(frozen=True)
class Line:
    text: str
    turn_id: int | None  # None where the user wrote it


@dataclass(frozen=True)
class Card:
    session: Session
    sections: dict[str, list[Line]]  # in order; none is empty


def latest_by_branch(store: Store, project_id: int | None, limit: int) -> list[Session]:
    """The last session on each project's branches, the latest first."""
    latest: dict[tuple[int, str], Session] = {}
    for session in store.sessions.attended(project_id, 50 * limit):
        latest.setdefault((session.project_id, session.branch), session)
    return list(latest.values())[:limit]


def resume_card(store: Store, project_id: int, branch: str = "") -> Card | None:
    """For the branch, or for the latest work if it has none. A last session of mere chatter is passed over."""
    sessions = store.sessions.attended(project_id, 200)
    sessions = [s for s in sessions if s.branch == branch] or [s for s in sessions if s.branch == sessions[0].branch]
    cards = []
    for session in sessions[:_SESSIONS_LOOKED_AT]:
        cards.append(card := session_card(store, session))
        if "Goal" in card.sections and (session.tool_calls or "Where it stands" in card.sections):
            return card
    return next((card for card in cards if "Goal" in card.sections), None)


def session_card(store: Store, session: Session) -> Card:
    turns = store.turns.of(session.id)
    asked = goals.asked_in(turns)
    latest = goals.latest_goal(asked, turns)
    replies = [turn for turn in turns if turn.role in (Role.AGENT, Role.SUMMARY)]
    report = _report(turns, replies)
    since = [turn for turn in replies if report and turn.id >= report.id]
    closing = since[-1] if len(since) > 1 and len(since[-1].text) > 40 else None
    goal = store.edits.of(session.project_id, Field.RESUME_GOAL).get(session.branch)
    note = store.edits.of(session.project_id, Field.RESUME_NOTE).get(session.branch)
    edited = _edited(store.turns.of(session.id, [Role.TOOL], delegated=True), session.cwd)
    still_open = list({line.text: line for line in _follow_ups(turns, since)}.values())[-_FOLLOW_UPS:]
    sections = {
        "Goal": [Line(goal, None)] if goal else [_request(each, 400) for each in asked[latest : latest + 1]],
        "Your note": [Line(note, None)] if note else [],
        "Then asked": [_request(each, 200) for each in goals.follow_ups(asked[latest + 1 :], turns, _LATER_REQUESTS)],
        "Began with": [_request(asked[0], 200)] if latest else [],
        "Where it stands": [Line(_state(report, still_open), report.id)] if report else [],
        "Last word": [Line(_excerpt(closing.text, 400), closing.id)] if closing else [],
        "Open": still_open,
        "Plans": _plans(turns, session.cwd),
        "Files touched": edited[-_FILES:][::-1],
        "Commits": [Line(c, turn.id) for turn in turns for c in _COMMIT.findall(turn.output)][-3:],
        "Last test": _last_test(turns),
    }
    return Card(session, {name: lines for name, lines in sections.items() if lines})


def _request(asked: goals.Asked, longest: int) -> Line:
    return Line(one_line(asked.text, longest), asked.turn.id)


def _report(turns: Sequence[Turn], replies: Sequence[Turn]) -> Turn | None:
    """The agent's account of its last edits, or a later summary; failing those, its last long message."""
    closers = {turn.id for turn, after in itertools.pairwise(turns) if after.role.is_human}
    closers.update(turn.id for turn in turns[-1:])
    finals = [turn for turn in replies if turn.id in closers or turn.role is Role.SUMMARY]
    last_edit = max((turn.id for turn in turns if turn.action is Action.EDIT), default=0)
    after_edit = [turn for turn in finals if last_edit and turn.id > last_edit]
    choices = [
        *[turn for turn in after_edit if turn.role is Role.SUMMARY][-1:],
        *(turn for turn in after_edit if len(turn.text) >= _SUBSTANTIAL / 2),
        *(turn for turn in finals[::-1] if len(turn.text) >= _SUBSTANTIAL),
        *after_edit,
    ]
    return next(iter(choices), max(finals or replies, key=lambda turn: len(turn.text), default=None))


def _state(report: Turn, still_open: Sequence[Line]) -> str:
    """The report, without a closing sentence that the card lists as open anyway."""
    text = _excerpt(report.text, _REPORT)
    shorter = text.removesuffix(still_open[-1].text).rstrip() if still_open else text
    return shorter if shorter.endswith(".") else text


def _excerpt(text: str, longest: int) -> str:
    """Whole lines from the start, or from a summary's account of the present, without code blocks or link targets."""
    text = re.sub(r"\[([^\]\n]+)\]\((?!http)[^)\n]*\)", r"\1", re.sub(r"^::\S.*", "", text, flags=re.MULTILINE))
    text = re.sub(r"^ *```.*\n((?s:.*?))^ *```", lambda code: f"`{one_line(code[1], 160)}`", text, flags=re.MULTILINE)
    state = _STATE_SECTION.search(text) if len(text) > longest else None
    kept: list[str] = []
    for line in filter(str.strip, text[state.start() if state else 0 :].split("\n")):
        if (room := longest - sum(map(len, kept))) < len(line):
            return "\n".join([*kept, one_line(line, room) if room > 80 else "…"])
        kept.append(line.rstrip())
    return "\n".join(kept)


def _follow_ups(turns: Sequence[Turn], replies: Sequence[Turn]) -> Iterator[Line]:
    """Offers and questions count only in the last message: the user has answered the earlier ones."""
    for turn in replies:
        listing = False
        for line in turn.text.split("\n"):
            if listing and (item := _ITEM.match(line)):
                yield Line(one_line(item[1], 200), turn.id)
            elif line.strip() and not (listing := bool(_OPEN_HEADING.match(line))):
                for sentence in (line[slice(*span)] for span in sentences(line)):
                    asks = sentence.endswith("?") or re.search("commit|push", sentence)
                    if _OPEN.search(sentence) and not sentence.endswith(":") and (turn is replies[-1] or not asks):
                        yield Line(one_line(sentence.replace("**", "").lstrip("-*• "), 200), turn.id)
    for plan in [turn for turn in turns if turn.action is Action.PLAN and turn.text.startswith("[")][-1:]:
        yield from (Line(one_line(step[4:], 200), plan.id) for step in plan.text.split("\n") if step.startswith("[ ] "))


def _edited(calls: Sequence[Turn], cwd: str) -> list[Line]:
    """In the order of their last edit."""
    last: dict[str, Line] = {}
    for turn in calls:
        was_made = turn.action is Action.EDIT and not turn.failed and turn.output != marker.NOT_RUN
        for path in turn.files if was_made else ():
            if not (name := path.removeprefix(f"{cwd}/")).startswith(_SCRATCH):
                last.pop(name, None)
                last[name] = Line(name, turn.id)
    return list(last.values())


def _plans(turns: Sequence[Turn], cwd: str) -> list[Line]:
    found = {}
    for turn in turns:
        edited = turn.files if turn.action is Action.EDIT else ()
        for word in turn.text[:4000].split() if turn.role.is_human else edited:
            if ".md" in word and (plan := _PLAN_FILE.search(word[:300].removeprefix(f"{cwd}/"))):
                found[plan[0]] = Line(plan[0], turn.id)
    return list(found.values())[-3:]


def _last_test(turns: Sequence[Turn]) -> list[Line]:
    for turn in reversed(turns):
        if step := next((step for step in commands.steps(turn) if step.purpose is Purpose.TEST), None):
            summary = "".join(f" ({one_line(line, 100)})" for line in _TEST_SUMMARY.findall(turn.output)[-1:])
            stale = any(later.id > turn.id and later.action is Action.EDIT for later in turns)
            result = f"`{one_line(step.text, 140)}` {'failed' if step.failed else 'passed'}{summary}"
            return [Line(result + ("; files were edited after it" if stale else ""), turn.id)]
    return []
