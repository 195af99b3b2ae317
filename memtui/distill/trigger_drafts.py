"""From a rule's words to the conditions on which it bears. A false alarm costs the agent a call, so in doubt: none."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from memtui.distill import trade
from memtui.distill.rules import Clause, Stance, clauses
from memtui.hook.calls import Call
from memtui.hook.conditions import NAME, Condition, parse, quoted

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
_WRAPPERS = ("uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "python -m", "python3 -m")
_PRECONDITIONS = ("before", "prior to", "without", "until")


def draft(rule: str) -> list[Condition]:
    """What the rule forbids; failing that, its occasion; failing that, what would depart from what it asks."""
    parts = clauses(rule)

    def named(wanted: Iterable[Clause]) -> list[str]:
        return [text for part in wanted for text in _named(part, parts)]

    occasions = [part for part in parts if part.stance is Stance.OCCASION]
    texts = named(part for part in parts if part.stance is Stance.FORBIDS) or named(_referred_to(parts))
    texts += named(part for part in occasions if not texts or part.opener in _PRECONDITIONS)
    asks = [part for part in parts if part.stance is Stance.ASKS]
    if not texts and (_has(_BINDS, " ".join(rule.lower().split())) or any(part.flags for part in asks)):
        texts = next(filter(None, map(_departures, asks)), [])
    if not any(text.startswith(("edit", "read")) for text in texts):
        texts += [text for part in asks[:1] for text in _subject(part, only=not texts)]
    found = parse(";".join(texts))
    for condition in found:
        spared = _spared_commands(condition, parts) if condition.verb == "run" else _spared_files(condition, parts)
        condition.exceptions += [words for words in list(spared) if words not in condition.exceptions]
    return list({str(condition): condition for condition in found}.values())


def _named(clause: Clause, rule: Sequence[Clause]) -> list[str]:
    """The calls that a clause speaks of, by the most exact thing that it names."""
    readings = (_commands(clause), _code(clause, rule), _files(clause), _deeds(clause), _flags(clause, rule))
    return next(filter(None, map(list, readings)), [])


def _commands(clause: Clause) -> Iterator[str]:
    edits = _has(_EDITS, clause.prose)
    for command in clause.commands:
        takes_files = command[0] in trade.TAKES_FILES
        is_aside = (edits and (clause.paths or _kinds(clause))) or (command == ["git"] and _activities(clause.prose))
        if len(command) == 1 and is_aside and not takes_files:  # "the npm lockfile", "git commits"
            continue
        targets = [*clause.paths, *clause.code] if takes_files else []
        words = [*command, *clause.flags, *["-i*"] * (command == ["sed"] and edits)]
        yield _narrowed(f"{_run(words)} {quoted(_anywhere(targets))}", clause.prose)


def _code(clause: Clause, rule: Sequence[Clause]) -> Iterator[str]:
    if clause.stance is not Stance.FORBIDS or _activities(clause.prose):
        return
    whole = " ".join(part.prose for part in rule)
    snippets = [re.sub(r"\(.*\)$", "(", code) for code in clause.code] + _meanings(trade.CODE, clause.prose)
    paths = clause.paths or (rule[0].paths if rule[0].prose in ("in", "under", "inside") else [])
    if _has(r"import\w*", clause.prose) and not snippets:
        snippets, paths = [_anywhere([path]).strip("*") for path in paths], []
    for library in clause.libraries:
        yield f"run {trade.INSTALLERS} add|install|i {library}|{library}@*|{library}=*"
        snippets += [f"import {library}", f"from {library}", f"'{library}", f'"{library}']
    if any(part.commands for part in rule):  # beside a command, a bare name is likely a program
        yield from (f"run {code}" for code in clause.code if re.fullmatch(r"[a-z][a-z\d-]+", code))
    if snippets:
        usual = trade.TEST_FILES if _has(r"in (?:\w+ )?tests", whole) else trade.SOURCE
        places = [*map(_pattern, paths)] or _meanings(trade.LANGUAGES, whole) or [usual]
        spared = f" unless {trade.TEST_FILES}" * _has(r"(?:production|library|non-test|app\w*) code", whole)
        yield f"edit {' '.join(places)} adding {quoted('|'.join(snippets))}{spared}"


def _files(clause: Clause) -> Iterator[str]:
    prose = clause.prose
    edits, reads, commits = (_has(verbs, prose) for verbs in (_EDITS, _READS, _COMMITS))
    is_bare = len(prose.split()) <= 2 and not _has("tests?|migrations?", prose)  # "no custom CSS"
    kinds = _kinds(clause) if (edits and (not _activities(prose) or commits)) or is_bare else []
    patterns = [*map(_pattern, clause.paths)]
    if not (paths := "|".join(_within(patterns) or kinds)):
        return
    if reads:
        yield f"read {paths}"
    if commits:
        names = [path.rstrip("/") for path in paths.split("|")]
        yield "run git add|commit " + "|".join(f"{name}|*/{name}|{name}/*" for name in names)
    if _has(r"run\w*|execut\w+|script", prose) and clause.paths and not edits:
        yield f"run * {_anywhere(clause.paths)}"
    elif edits or not (reads or _activities(prose)):
        yield f"edit {paths}"


def _deeds(clause: Clause) -> Iterator[str]:
    # "Before any migration" is an occasion; "no mocks in tests" is not about running them.
    is_topic = clause.stance is Stance.OCCASION and not _has(_EDITS, clause.prose)
    flags = quoted("|".join(trade.SPELLINGS.get(flag, flag) for flag in clause.flags))
    for text in _activities(clause.prose, topics=is_topic):
        yield _narrowed(text if " unless " in text else f"{text} {flags}", clause.prose)


def _flags(clause: Clause, rule: Sequence[Clause]) -> Iterator[str]:
    """A flag by itself belongs to whatever the rest of the rule is about."""
    if clause.flags:
        programs = [_run(command[:1]) for part in rule for command in part.commands]
        deeds = [text.partition(" unless ")[0] for text in _activities(" ".join(part.prose for part in rule))]
        yield from (f"{text} {quoted('|'.join(clause.flags))}" for text in programs or deeds or ["run *", "run git"])


def _subject(clause: Clause, *, only: bool) -> Iterator[str]:
    """For "Every endpoint needs ...": the files that the clause is about. A lone path counts if `only` it is left."""
    subject, *predicate = re.split(rf" (?:{_PREDICATES})(?!\w)", clause.prose, maxsplit=1)
    kinds = _kinds(replace(clause, prose=subject)) if predicate or _has("^pin", subject) else []
    if only and clause.paths and _has("credentials|secrets|private keys?", clause.prose):
        yield from (f"{verb} {_pattern(clause.paths[0])}" for verb in ("read", "edit"))
    elif kinds and clause.paths and _has(_PLACES, clause.prose):
        yield f"edit {' '.join(kinds)} unless {' '.join(map(_pattern, clause.paths))}"
    elif kinds and not clause.commands and not _has(r"run\w*|takes?|slow|flaky", clause.prose):
        yield f"edit {' '.join(kinds)}"
    elif only and clause.paths and _has(r"are|stays?|pin\w*", clause.prose) and not _has(_PLACES, clause.prose):
        yield f"edit {_pattern(clause.paths[0])}"


def _referred_to(rule: Sequence[Clause]) -> Iterator[Clause]:
    """For "`api.ts` comes from the spec; never edit it": the first clause, as forbidden."""
    for clause in rule[1:]:
        if clause.stance is Stance.FORBIDS and _has(rf"it|them|those|these|there|{_EDITS}|directly", clause.prose):
            first = rule[0]
            is_remedy = _has(r"use|run|via|with|through", first.prose) and not _has("it|them", clause.prose)
            commands = [] if first.paths or is_remedy else first.commands[:1]
            yield replace(clause, commands=commands, paths=first.paths[:1], prose=f"{clause.prose} {first.prose}")


def _departures(clause: Clause) -> list[str]:
    """The calls that would go against what a clause asks for."""
    prose = clause.prose
    deeds = _activities(prose, topics=not _has(_EDITS, prose))
    if texts := [text for command in clause.commands for text in _other_ways(command, clause, bool(deeds))]:
        return texts
    if _has("in sync with", prose):
        return [f"edit {' '.join([*map(_pattern, clause.paths), *_kinds(clause)])}"] * bool(clause.paths)
    if deeds and (_activities(prose) or not any(_subject(clause, only=False))):
        return deeds
    if clause.paths and _has(rf"{_DEMANDS}|every|all|keep|{_EDITS}", prose) and not _has(_PLACES, prose):
        return [f"edit {' '.join([_pattern(clause.paths[0]), *_kinds(clause)])}"]
    return [f"edit {' '.join(kinds)}"] if (kinds := _kinds(clause)) and not _has(_PLACES, prose) else []


def _other_ways(command: list[str], clause: Clause, has_deeds: bool) -> Iterator[str]:
    words = [word for word in command if "=" not in word or word.startswith("-")] or command
    extras = [word for word in [*command, *clause.flags] if word.startswith("-") or "=" in word]
    rivals = next((group for group in trade.RIVALS if words[0] in group), ())
    is_means = has_deeds or _has("use|via|with|through|first|run|pass", clause.prose)
    if _has(f"{_DEMANDS}|{_WARNS}", clause.prose) and not is_means:
        yield _narrowed(_run(words), clause.prose)
    elif _has(r"(?:in|inside) (?:the |a )?(?:dev ?)?container", clause.prose) and words[0] != "docker":
        yield _run(words)
    elif " ".join(words).startswith(_WRAPPERS):
        yield _run(words[2:3]) or "run python|pytest"
    elif extras:
        stem = next((words[:at] for at, word in enumerate(words) if word.startswith("-")), words)
        extra = extras[0].partition("=")[0] if extras[0].startswith("-") else extras[0]
        yield f"{_run(stem[:3] or words[:1])} unless {quoted(extra)}"
    elif rivals and words[1:2] in ([], ["add"], ["install"], ["sync"]):
        chosen = {each[0] for each in clause.commands}
        yield from (_run([rival]) for rival in rivals if rival not in chosen)
    elif predecessor := trade.SUCCESSORS.get(" ".join(words)):
        yield f"run {predecessor}"


def _spared_files(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    allowed = [part for part in rule if part.stance is Stance.EXCEPTS and part.opener not in _PRECONDITIONS]
    if paths := [_pattern(path) for part in allowed for path in part.paths]:
        yield paths
    if any(".env" in word for word in condition.words):
        yield ["*.example|*.sample|*.template"]


def _spared_commands(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    """Keep quiet where the agent is already doing as the rule asks."""
    asks = [part for part in rule if part.stance in (Stance.ASKS, Stance.EXCEPTS)]
    own = "|".join(condition.words).split("|")
    comes_first = any(part.opener in _PRECONDITIONS or _has("first", part.prose) for part in rule)
    yield from [[f"*{path.strip('./')}/*"] for part in asks for path in part.paths if "venv" in path]
    yield from [[flag] for part in asks for flag in part.flags if flag not in own][:1]
    for command in (command for part in asks for command in part.commands):
        call = Call("/", "/")
        call.run(" ".join(command))
        telling = [word for word in command if word not in own]
        if condition.holds(call) and telling:
            mark = next((word for word in telling if word.startswith("-")), telling[0])
            yield [f"*{os.path.basename(mark)}" if "/" in mark else mark]
        elif condition.holds(call):
            yield from [command] * ("|" in condition.words[0] or condition.words[0] == "*")
        elif comes_first or command in (["uv"], ["poetry"]):
            yield command[:3]


def _run(command: Sequence[str]) -> str:
    """A command as a condition: without its variables and placeholders, and with its other spellings."""
    words = [word.strip("'\"") for word in command if not re.match(r"[A-Z_]+=|<.*>$|\.\.\.|…|\$|\./\.\.\.", word)]
    if words[1:] and words[0] in ("sudo", "python", "python3", "npx"):
        words = words[1 + (words[1] == "-m") :]
    if words[1:2] == ["run"] and words[2:] and words[0] in trade.RIVALS[0]:
        del words[1]
    words = trade.WHOLE_SPELLINGS.get(" ".join(words), "").split() or words
    spelled = [word for word in (*words[:1], *(trade.SPELLINGS.get(word, word) for word in words[1:])) if word]
    return " ".join(["run", *map(quoted, spelled)]) if spelled else ""


def _narrowed(condition: str, prose: str) -> str:
    """Words such as "to main" and "against production" say which of the calls are meant."""
    head, unless, tail = condition.partition(" unless ")
    branches = re.findall(r"\b(?:main|master|develop|trunk)\b", prose)
    if branches and "git push" in head:
        head += " " + "|".join(f"{branch}|*:{branch}|+{branch}" for branch in branches)
    elif _has(r"prod(?:uction)?", prose) and "prod" not in head and " git " not in head:
        head += " *prod*"
    elif _has("globally", prose) and re.search("npm|yarn", head):
        head = f"{head.replace(f' {NAME}', '')} -g|--global"
    return head + unless + tail if head.startswith("run") else condition * condition.startswith("edit")


def _activities(prose: str, *, topics: bool = False) -> list[str]:
    meanings = _meanings(trade.ACTIVITIES, prose) or (_meanings(trade.TOPICS, prose) if topics else [])
    return [text.strip() for meaning in meanings for text in meaning.split(";")]


def _kinds(clause: Clause) -> list[str]:
    """The files that a clause names in words."""
    languages = _meanings(trade.LANGUAGES, clause.prose) if _has("code|files?|scripts?", clause.prose) else []
    return _meanings(trade.FILES, clause.prose) or languages


def _meanings(table: Mapping[str, str], prose: str) -> list[str]:
    found = []
    for words, meaning in table.items():
        prose, count = re.subn(rf"(?<!\w)(?:{words})(?!\w)", "…", prose)
        found += [meaning] * bool(count)
    return found


def _has(words: str, prose: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{words})(?!\w)", prose))


def _within(patterns: list[str]) -> list[str]:
    """In "no .js files in src/" the folder only says where."""
    endings, folders = [p for p in patterns if p.startswith("*.")], [p for p in patterns if p.endswith("/")]
    return [f"{folder}**/{ending}" for folder in folders for ending in endings] or patterns


def _anywhere(names: Sequence[str]) -> str:
    return "|".join(f"*{choice.strip('/*')}*" for name in names for choice in _pattern(name).split("|")[:1])


def _pattern(path: str) -> str:
    if braces := re.fullmatch(r"([^{]*)\{([^}]*)\}(.*)", path):
        return "|".join(braces[1] + choice + braces[3] for choice in braces[2].split(","))
    if path == ".env":
        return ".env|.env.*"
    is_extension = re.fullmatch(r"\.(?:\w{1,3}|proto|json|yaml|ipynb|snap|lock|tfstate|\w+\.\w{2})", path)
    return f"*{path}" if is_extension and path not in (".git", ".ssh", ".aws", ".ci") else path
