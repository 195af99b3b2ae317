"""Taking what one agent's file says into memtui, with its meaning, so that it reaches the other agents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memtui.core.conditions import quoted
from memtui.distill.language.kinds import guess_kind
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.instructions.claims import wording
from memtui.instructions.places import Passage
from memtui.instructions.reading import note_already_loaded, place
from memtui.records import Memory, Origin, Procedure, Scope, Skill, Status
from memtui.review import skills
from memtui.review.acts import act
from memtui.review.review import validate_and_redact
from memtui.sources.instructions.skill_files import files_beside
from memtui.store import Store
from memtui.store.memory.instruction_records import FileEvidence, Form, InstructionFile, Statement, outline

_LONGEST_PIECE = 900  # characters: about as much as the embedder reads when it matches a memory to a prompt
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")

Draft = tuple[Memory, FileEvidence]


def adopt(
    store: Store, project_id: int, passages: Sequence[Passage], scope: Scope | None = None
) -> list[Memory | Skill]:
    """Approve statements as memories and SKILL.md files as Skills, in one act. Returns those that are new.

    The files stay as they are. A memory's scope is by default that of its file.
    """
    adopted: list[Memory | Skill] = []
    drafts = []
    with act(store, "Adopted") as change:
        for passage in passages:
            file = passage.file
            if not file.skill:
                drafts += [_draft(project_id, file, item, outline(item)) for item in _items(passage)]
            elif passage.statements:
                try:
                    evidence = FileEvidence(file.path, 1, file.statements[0].quote)
                    adopted += _adopt_skill(store, project_id, file.skill, evidence, change)
                except MemtuiError as error:
                    raise MemtuiError(f"{file.path}: {error}") from error
        if scope:
            drafts = [(replace(memory, scope=scope), evidence) for memory, evidence in drafts]
        adopted += add_new(store, project_id, drafts, change)
        if not adopted:
            raise MemtuiError("memtui already holds that. Change it among the memories or the Skills.")
        note_already_loaded(store, project_id)
    return adopted


def moved(project_id: int, passage: Passage) -> list[Draft]:
    """The memories that take a passage's place. Statements under one heading stay together, and keep that heading."""
    drafts = []
    for piece in _pieces(passage.statements):
        headings = _headings(passage.file, piece[0])
        parts = [each.markdown.removeprefix(f"{each.heading}:\n") if headings else each.markdown for each in piece]
        if len(piece) > 1:
            parts = [part if each.form is Form.CODE else f"- {part}" for each, part in zip(piece, parts, strict=True)]
        text = "\n".join(parts)
        if headings:
            text = " › ".join(headings).rstrip(":") + (":\n" if "\n" in text else ": ") + text
        memory, evidence = _draft(project_id, passage.file, piece, text)
        drafts.append((replace(memory, origin=Origin.MOVED), evidence))
    return drafts


def add_new(store: Store, project_id: int, drafts: Sequence[Draft], change_id: int) -> list[Memory]:
    """Store those that no approved memory says already. Call it within a transaction."""
    held = {(wording(each.text), each.scope) for each in store.memories.of(project_id, [Status.APPROVED])}
    added = []
    for draft, evidence in drafts:
        key = wording(draft.text)
        if held.isdisjoint({(key, draft.scope), (key, Scope.GLOBAL)}):
            held.add((key, draft.scope))
            memory = store.memories.add(draft, change_id)
            store.instructions.add_evidence(evidence, memory_id=memory.id)
            added.append(memory)
    return added


def _items(passage: Passage) -> Iterator[list[Statement]]:
    """Each statement with what is nested under it. Alone, either part may say too much or nothing."""
    taken_until = 0
    for statement in passage.statements:
        if statement.line > taken_until:
            taken_until = statement.nested_until
            yield passage.file.with_nested(statement)


def _headings(file: InstructionFile, statement: Statement) -> list[str]:
    """Those that it stands under, but for the title of the whole file."""
    has_title = bool(file.sections) and file.sections[0].level == 1
    sections = file.sections[1:] if has_title else file.sections
    titles = (section.title for section in sections if section.line < statement.line <= section.last_line)
    return [title for title in titles if statement.form is Form.CODE or title.rstrip(":") not in statement.lead]


def _pieces(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    piece: list[Statement] = []
    for statement in statements:
        size = sum(len(each.text) for each in (*piece, statement))
        if piece and (statement.heading != piece[0].heading or size > _LONGEST_PIECE):
            yield piece
            piece = []
        piece.append(statement)
    if piece:
        yield piece


def _draft(project_id: int, file: InstructionFile, statements: Sequence[Statement], text: str) -> Draft:
    """A rule for certain paths names them, and is triggered by an edit there."""
    evidence = FileEvidence(file.path, statements[0].line, "\n".join(each.quote for each in statements))
    suggested = [triggers.suggest(each.text) for each in statements if each.form is Form.PROSE]
    if file.globs:
        text = f"For {', '.join(f'`{glob}`' for glob in file.globs)} only: {text}"
        suggested = [f"edit {quoted(pattern)}" for glob in file.globs for pattern in _patterns(glob)]
    try:
        text = validate_and_redact(text)
    except MemtuiError as error:
        raise MemtuiError(f"{file.path}:{evidence.line}: {error}") from error
    conditions = list(dict.fromkeys(filter(None, suggested)))
    while len("; ".join(conditions)) > triggers.LONGEST:
        conditions.pop()
    scope = Scope.GLOBAL if file.is_global else Scope.PROJECT
    memory = Memory(text, guess_kind(text), project_id, Origin.IMPORTED, file.modified, Status.APPROVED, scope)
    return replace(memory, trigger="; ".join(conditions)), evidence


def _patterns(glob: str) -> list[str]:
    """A glob as a trigger's paths: it has no braces, and one with a folder starts at the project's top."""
    glob = glob.removeprefix("./")
    if "/" in glob and not glob.startswith(("/", "**")):
        glob = f"/{glob}"
    before, *braces = _ALTERNATIVES.split(glob, maxsplit=1)
    if not braces:
        return [glob]
    return [before + choice + _ALTERNATIVES.sub("*", braces[1]) for choice in braces[0].split(",")]


def _adopt_skill(
    store: Store, project_id: int, procedure: Procedure, evidence: FileEvidence, change: int
) -> list[Skill]:
    if not procedure.when or not procedure.steps:
        raise MemtuiError("A Skill needs a description and some text below its front matter. Add what is missing.")
    procedure, texts = _with_its_files(procedure, Path(evidence.path), store.projects.get(project_id).path)
    skills.check(procedure)
    skill = next((each for each in store.skills.of(project_id) if each.procedure.name == procedure.name), None)
    if skill and not store.instructions.evidence(skill_id=skill.id):
        raise MemtuiError(f"This project already has a Skill named {procedure.name}. Rename one of the two.")
    if skill is None:  # an undo leaves it archived, rather than as a draft to review
        skill = replace(store.skills.get(store.skills.add(project_id, procedure)), status=Status.ARCHIVED)
        store.skills.update(skill, store.changes.begin("Read a Skill", undoable=False))
    elif (skill.procedure, store.skill_files.of(skill)) != (procedure, texts):
        skill = replace(skill, version=store.skills.add_version(skill.id, procedure, by_user=True))
    elif skill.status is Status.APPROVED:
        return []
    store.skills.update(replace(skill, status=Status.APPROVED), change)
    store.skill_files.add(skill, texts)
    store.instructions.add_evidence(evidence, skill_id=skill.id)
    return [store.skills.get(skill.id)]


def _with_its_files(procedure: Procedure, skill_file: Path, root: str) -> tuple[Procedure, dict[str, str]]:
    """A file that is binary or too large is not copied. The Skill lists it by its path instead."""
    beside = files_beside(skill_file)
    texts = {name: text for name, text in beside.items() if text is not None}
    resources = (name if name in texts else place(str(skill_file.parent / name), root) for name in beside)
    return replace(procedure, resources=tuple(resources)), texts
