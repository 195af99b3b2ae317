"""The cards of agents' own files: the summary, a file, a section or a statement."""

from pathlib import Path

from textual.content import Content

from memtui.instructions.audit import Audit, Entry
from memtui.instructions.places import Passage
from memtui.records import Memory
from memtui.sources import registry
from memtui.store.memory.instruction_records import InstructionFile, Section, Statement
from memtui.text import ago, plural
from memtui.tui import look

_LONGEST_QUOTE = 3_000
_LARGEST_SECTIONS = 6
_SHOWN_PROBLEMS = 8


def summary_card(audit: Audit) -> list[Content]:
    costs = {registry.title(agent): plural(tokens, "token") for agent, tokens in audit.session_tokens.items()}
    blocks = [look.plain(audit.summary, "bold")]
    if costs:
        blocks.append(look.lines([look.heading("Every session starts with"), look.table(costs)]))
    costliest = next(iter(audit.session_tokens), "")
    loaded = [file for file in audit.files if costliest in file.loads and file.loads[costliest].tokens]
    return blocks + _largest_sections(loaded)


def file_card(audit: Audit, file: InstructionFile) -> list[Content]:
    problems = [look.plain(problem.sentence, look.WARNING) for problem in audit.problems_in(file) if not problem.entry]
    if file.problem:
        return [look.heading("Not read"), *problems]
    facts = [plural(len(audit.by_file[file.path]), "statement"), f"changed {ago(file.modified)}"]
    if file.is_global:
        facts.append("for all projects")
    if file.written_by:
        facts.append(f"written by {registry.title(file.written_by)}")
    return [
        *problems[:_SHOWN_PROBLEMS],
        look.lines([look.plain(audit.cost(file), "bold"), look.plain(" · ".join(facts), look.MUTED)]),
        _readers(file),
        *_largest_sections([file]),
    ]


def section_card(file: InstructionFile, section: Section) -> list[Content]:
    statements = Passage(file, section).statements
    when = "in every session" if file.session_tokens else "when the file is loaded"
    return [
        look.plain(section.title, "bold"),
        look.plain(f"{plural(section.tokens, 'token')} {when} · {plural(len(statements), 'statement')}"),
        look.keys(("m", "move it into memtui, which sends it only when it is relevant")),
        look.quote("\n".join(each.quote for each in statements[:100])[:_LONGEST_QUOTE]),
    ]


def label_card(file: InstructionFile, label: Statement) -> list[Content]:
    quotes = [label.quote, *(each.quote for each in Passage(file, label).statements)]
    return [look.quote("\n".join(quotes)[:_LONGEST_QUOTE]), _readers(file)]


def statement_card(audit: Audit, entry: Entry) -> list[Content]:
    statement, skill = entry.statement, entry.file.skill
    blocks = [look.plain(doubt, look.WARNING) for doubt in audit.doubts(entry)[:_SHOWN_PROBLEMS]]
    if skill:
        blocks += [look.plain(entry.text, "bold"), look.quote("\n\n".join(skill.steps)[:_LONGEST_QUOTE])]
    else:
        where = [words for words in (statement.heading, statement.lead.strip().rstrip(":")) if words]
        blocks += [look.plain(" › ".join(dict.fromkeys(where)), look.MUTED)] if where else []
        blocks.append(look.quote(statement.quote[:_LONGEST_QUOTE]))
    for memory in [each for each in entry.repeats if isinstance(each, Memory)][:1]:
        blocks.append(look.labelled(f"In memtui as memory {memory.id}", memory.text[:_LONGEST_QUOTE], look.GOOD))
    return [*blocks, _readers(entry.file)]


def _readers(file: InstructionFile) -> Content:
    by_condition: dict[str, list[str]] = {}
    for agent, load in file.loads.items():
        by_condition.setdefault(load.condition or "at start", []).append(registry.title(agent))
    lines = [look.plain(f"Loaded by {', '.join(agents)} {when}.", look.MUTED) for when, agents in by_condition.items()]
    return look.lines(lines or [look.plain("None of your agents loads it.", look.MUTED)])


def _largest_sections(files: list[InstructionFile]) -> list[Content]:
    """A section that is nearly all of its file says nothing about where the tokens go."""
    sections = [
        (section.tokens, f"{Path(file.path).name}: {section.title}" if len(files) > 1 else section.title)
        for file in files
        for section in file.sections
        if section.level > 1 and section.tokens < 0.6 * file.tokens
    ]
    largest = sorted(sections, reverse=True)[:_LARGEST_SECTIONS]
    rows = [look.labelled(f"{tokens:>6,}", title) for tokens, title in largest]
    return [look.lines([look.heading("Largest sections, in tokens"), *rows])] if rows else []
