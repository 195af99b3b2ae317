"""Drafting a trigger from a rule's words. When in doubt, it drafts a note or nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtui.core.conditions import NOTE, Condition, parse, quoted
from memtui.distill.triggers import jargon, strengths
from memtui.distill.triggers.rule_clauses import PRECONDITIONS, Clause, Stance, head, read_rule
from memtui.distill.triggers.trigger_exceptions import add_exceptions
from memtui.distill.triggers.trigger_words import (
    activities,
    anywhere,
    as_pattern,
    as_run,
    file_kinds,
    has,
    meanings,
    narrowed,
    within_folders,
)

_EDITS = (
    r"(?:hand-)?edit\w*|modif\w+|touch\w*|chang\w+|updat\w+|(?:over|re)?writ\w+|alter\w*|creat\w+|add\w*|put\w*"
    r"|delet\w+|remov\w+|by hand|manually"
    r"|generated|alone|untouched|frozen|read[- ]only|immutable|append-only|off[- ]limits"
)
_READS = r"read(?![- ]only)\w*|open\w*|cat|print\w*|look\w*|view\w*|access\w*|show\w*|credentials"
_COMMITS = r"commit\w*|check\w* in|stag(?:e|ed)"
_DEMANDS = r"must|should|needs?|requires?|only|ha(?:ve|s) to|ask|approv\w+|confirm\w*"
_WARNS = r"wipes|deletes|drops|destroys|breaks|hangs|overwrites|resets|corrupts|dangerous|destructive|careful|costs"
_BINDS = (
    rf"{_DEMANDS}|{_WARNS}|always|use[sd]?|prefer|follows?|go(?:es)? through|every|all|first|via"
    r"|^(?:run|write|keep|sign|name|prefix|pass|start|install|add|pin|format|squash|deploy|open|include|make|set)"
)
_PLACES = r"go(?:es)?|lives?|belongs?|put|keep (?:\w+ )*in(?! sync)|instead|(?:are|is) (?:\w+ )?(?:in|under|at)"
_PREDICATES = r"must|should|needs?|requires?|are|is|go(?:es)?|lives?|belongs?|uses?|ha(?:ve|s)|gets?|always|starts?"
_OUTLAWS = r"forbidden|banned|prohibited|disallowed|off[- ]limits|allowed|permitted|must|should|may"
_REPORTS = r"report\w*|say\w*|claim\w*|declar\w+|tell\w*|hand\w*(?: \w+)? over"
_HEAD_OF_A_BAN, _HEAD_OF_AN_OCCASION = 6, 5  # in words
_WRAPPERS = ("uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "python -m", "python3 -m")


def draft(rule: str) -> list[Condition]:
    """Conditions for what the rule forbids; failing that, for its occasion, or for departures from what it asks."""
    parts = read_rule(rule)
    if strengths.is_permission(parts):
        return []
    drafted: dict[str, Condition] = {}
    for text, clause in _readings(rule, parts):
        for condition in parse(text):
            add_exceptions(condition, parts)
            key = str(condition)
            if not _may_hold(clause, parts) or strengths.is_too_broad(condition, clause, parts):
                condition.stated_strength = NOTE
            is_passing_mention = condition.words == ["git"] and condition.strength == NOTE
            if not is_passing_mention:
                drafted.setdefault(key, condition)
    return list(drafted.values())


def _readings(rule: str, parts: Sequence[Clause]) -> list[tuple[str, Clause]]:
    """The text of each condition, with the clause that it comes from."""

    def named(clauses: Sequence[Clause]) -> list[tuple[str, Clause]]:
        return [(text, clause) for clause in clauses for text in _named(clause, parts)]

    found = named([part for part in parts if part.stance is Stance.FORBIDS]) or named(list(_referred_to(parts)))
    occasions = [part for part in parts if part.stance is Stance.OCCASION]
    found += named([part for part in occasions if not found or part.opener in PRECONDITIONS])
    asks = [part for part in parts if part.stance is Stance.ASKS]
    if not found and (has(_BINDS, " ".join(rule.lower().split())) or any(part.flags for part in asks)):
        for part in asks:
            found = found or [(text, part) for text in _departures(part)]
    if asks and not any(text.startswith(("edit", "read")) for text, _ in found):
        no_order = Clause(Stance.EXPLAINS)
        found += [(text, no_order) for text in _subject(asks[0], only=not found)]
    return found


def _may_hold(clause: Clause, rule: Sequence[Clause]) -> bool:
    """Whether the clause bans, or sets a precondition for, the very thing that it names."""
    if clause.stance is Stance.FORBIDS:
        if not clause.is_ban or not clause.tokens:  # a clause that refers back has no words of its own
            return clause.is_ban
        if clause.opener in ("", "but", "so", "then", "always"):  # it ends in a verdict: "`dist/` is generated"
            return bool(clause.paths or file_kinds(clause)) or has(_OUTLAWS, clause.prose)
        return bool(_named(head(clause, _HEAD_OF_A_BAN), rule))
    if not strengths.demands_something_first(rule):
        return False
    if clause.stance is Stance.OCCASION:
        is_about_it = bool(_named(head(clause, _HEAD_OF_AN_OCCASION), rule)) and not has(_REPORTS, clause.prose)
        return clause.opener in PRECONDITIONS and is_about_it
    is_what_comes_first = any(part.opener in PRECONDITIONS for part in rule)
    return clause.stance is Stance.ASKS and not is_what_comes_first and strengths.needs_the_user(rule)


def _named(clause: Clause, rule: Sequence[Clause]) -> list[str]:
    """The calls that a clause speaks of, by the most exact thing that it names."""
    readings = (_commands(clause), _code(clause, rule), _files(clause), _deeds(clause), _flags(clause, rule))
    return next(filter(None, map(list, readings)), [])


def _commands(clause: Clause) -> Iterator[str]:
    edits = has(_EDITS, clause.prose)
    for command in clause.commands:
        takes_files = command[0] in jargon.TAKES_FILES
        is_aside = (edits and (clause.paths or file_kinds(clause))) or (command == ["git"] and activities(clause.prose))
        if len(command) == 1 and is_aside and not takes_files:  # "the npm lockfile", "git commits"
            continue
        if len(command) == 1 and has(r"^(?:touch|edit|modify|change|update|upgrade) the", clause.prose):
            if command[0] in jargon.WRAPPER_FILES:
                yield f"edit {jargon.WRAPPER_FILES[command[0]]}"
            continue
        targets = [*clause.paths, *clause.code] if takes_files else []
        words = [*command, *clause.flags]
        if command == ["sed"] and edits:
            words.append("-i*")
        yield narrowed(f"{as_run(words)} {quoted(anywhere(targets))}", clause.prose)


def _code(clause: Clause, rule: Sequence[Clause]) -> Iterator[str]:
    if clause.stance is not Stance.FORBIDS or activities(clause.prose):
        return
    whole = " ".join(part.prose for part in rule)
    snippets = [re.sub(r"\(.*\)$", "(", code) for code in clause.code] + meanings(jargon.CODE, clause.prose)
    paths = clause.paths or (rule[0].paths if rule[0].prose in ("in", "under", "inside") else [])
    if has(r"import\w*", clause.prose) and not snippets:
        snippets, paths = [anywhere([path]).strip("*") for path in paths], []
    for library in clause.libraries:
        yield f"run {jargon.INSTALLERS} add|install|i {library}|{library}@*|{library}=*"
        snippets += [f"import {library}", f"from {library}", f"'{library}", f'"{library}']
        if library not in jargon.LIBRARIES:  # it may be a program
            yield f"run {library}"
    if any(part.commands for part in rule):  # beside a command, a bare name is likely a program
        yield from (f"run {code}" for code in clause.code if re.fullmatch(r"[a-z][a-z\d-]+", code))
    if snippets:
        usual = jargon.TEST_FILES if has(r"in (?:\w+ )?tests", whole) else jargon.SOURCE
        places = [*map(as_pattern, paths)] or meanings(jargon.LANGUAGES, whole) or [usual]
        spares_tests = has(r"(?:production|library|non-test|app\w*) code", whole)
        unless = f" unless {jargon.TEST_FILES}" if spares_tests else ""
        yield f"edit {' '.join(places)} adding {quoted('|'.join(snippets))}{unless}"


def _files(clause: Clause) -> Iterator[str]:
    prose = clause.prose
    edits, reads, commits = (has(verbs, prose) for verbs in (_EDITS, _READS, _COMMITS))
    is_bare = len(prose.split()) <= 2 and not has("tests?|migrations?", prose)  # "no custom CSS"
    kinds = file_kinds(clause) if (edits and (not activities(prose) or commits)) or is_bare else []
    patterns = [*map(as_pattern, clause.paths)]
    if not (paths := "|".join(within_folders(patterns) or kinds)):
        return
    if reads:
        yield f"read {paths}"
    if commits:
        names = [path.rstrip("/") for path in paths.split("|")]
        yield "run git add|commit " + "|".join(f"{name}|*/{name}|{name}/*" for name in names)
    if has(r"run\w*|execut\w+|script", prose) and clause.paths and not edits:
        yield f"run * {anywhere(clause.paths)}"
    elif edits or not (reads or activities(prose)):
        yield f"edit {paths}"


def _deeds(clause: Clause) -> Iterator[str]:
    # "Before any migration" is an occasion; "no mocks in tests" is not about running them.
    is_topic = clause.stance is Stance.OCCASION and not has(_EDITS, clause.prose)
    flags = quoted("|".join(jargon.SPELLINGS.get(flag, flag) for flag in clause.flags))
    for text in activities(clause.prose, topics=is_topic):
        yield narrowed(text if " unless " in text else f"{text} {flags}", clause.prose)


def _flags(clause: Clause, rule: Sequence[Clause]) -> Iterator[str]:
    """A flag by itself belongs to whatever the rest of the rule is about."""
    if clause.flags:
        programs = [as_run(command[:1]) for part in rule for command in part.commands]
        deeds = [text.partition(" unless ")[0] for text in activities(" ".join(part.prose for part in rule))]
        yield from (f"{text} {quoted('|'.join(clause.flags))}" for text in programs or deeds or ["run *", "run git"])


def _subject(clause: Clause, *, only: bool) -> Iterator[str]:
    """For "Every endpoint needs ...": the files that the clause is about. A lone path counts if `only` it is left."""
    subject, *predicate = re.split(rf" (?:{_PREDICATES})(?!\w)", clause.prose, maxsplit=1)
    kinds = file_kinds(replace(clause, prose=subject)) if predicate or has("^pin", subject) else []
    if only and clause.paths and has("credentials|secrets|private keys?", clause.prose):
        yield from (f"{verb} {as_pattern(clause.paths[0])}" for verb in ("read", "edit"))
    elif kinds and clause.paths and has(_PLACES, clause.prose):
        yield f"edit {' '.join(kinds)} unless {' '.join(map(as_pattern, clause.paths))}"
    elif kinds and not clause.commands and not has(r"run\w*|takes?|slow|flaky", clause.prose):
        yield f"edit {' '.join(kinds)}"
    elif only and clause.paths and has(r"are|stays?|pin\w*", clause.prose) and not has(_PLACES, clause.prose):
        yield f"edit {as_pattern(clause.paths[0])}"


def _referred_to(rule: Sequence[Clause]) -> Iterator[Clause]:
    """For "`api.ts` comes from the spec; never edit it": the first clause, as forbidden."""
    for clause in rule[1:]:
        if clause.stance is Stance.FORBIDS and has(rf"it|them|those|these|there|{_EDITS}|directly", clause.prose):
            first = rule[0]
            is_remedy = has(r"use|run|via|with|through", first.prose) and not has("it|them", clause.prose)
            commands = [] if first.paths or is_remedy else first.commands[:1]
            prose = f"{clause.prose} {first.prose}"
            yield replace(clause, tokens=[], commands=commands, paths=first.paths[:1], prose=prose)


def _departures(clause: Clause) -> list[str]:
    """The calls that would go against what a clause asks for."""
    prose = clause.prose
    deeds = activities(prose, topics=not has(_EDITS, prose))
    if texts := [text for command in clause.commands for text in _other_ways(command, clause, bool(deeds))]:
        return texts
    if has("in sync with", prose):
        return [f"edit {' '.join([*map(as_pattern, clause.paths), *file_kinds(clause)])}"] if clause.paths else []
    if deeds and (activities(prose) or not any(_subject(clause, only=False))):
        return deeds
    if clause.paths and has(rf"{_DEMANDS}|every|all|keep|{_EDITS}", prose) and not has(_PLACES, prose):
        return [f"edit {' '.join([as_pattern(clause.paths[0]), *file_kinds(clause)])}"]
    return [f"edit {' '.join(kinds)}"] if (kinds := file_kinds(clause)) and not has(_PLACES, prose) else []


def _other_ways(command: list[str], clause: Clause, has_deeds: bool) -> Iterator[str]:
    words = [word for word in command if "=" not in word or word.startswith("-")] or command
    extras = [word for word in [*command, *clause.flags] if word.startswith("-") or "=" in word]
    rivals = next((group for group in jargon.RIVALS if words[0] in group), ())
    is_means = has_deeds or has("use|via|with|through|first|run|pass", clause.prose)
    if has(f"{_DEMANDS}|{_WARNS}", clause.prose) and not is_means:
        yield narrowed(as_run(words), clause.prose)
    elif has(r"(?:in|inside) (?:the |a )?(?:dev ?)?container", clause.prose) and words[0] != "docker":
        yield f"{as_run(words)} unless docker|docker-compose|podman"
    elif " ".join(words).startswith(_WRAPPERS):
        yield as_run(words[2:3]) or "run python|pytest"
    elif extras:
        stem = next((words[:at] for at, word in enumerate(words) if word.startswith("-")), words)
        extra = extras[0].partition("=")[0] if extras[0].startswith("-") else extras[0]
        yield f"{as_run(stem[:3] or words[:1])} unless {quoted(extra)}"
    elif rivals and words[1:2] in ([], ["add"], ["install"], ["sync"]):
        chosen = {each[0] for each in clause.commands}
        yield from (as_run([rival]) for rival in rivals if rival not in chosen)
    elif predecessor := jargon.SUCCESSORS.get(" ".join(words)):
        yield f"run {predecessor}"
