"""The tools for memory. They give only what is approved and not stale, and label what comes from raw history."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Literal, TypeVar

import msgspec

from memtui.core import marker, repository
from memtui.core.asset_keys import memory_key, skill_key
from memtui.core.loadouts import HISTORY
from memtui.deliver import pages
from memtui.deliver.items import memory_line
from memtui.deliver.packs import PackRequest, build_pack
from memtui.deliver.skill_folders import skill_markdown
from memtui.deliver.tools.protocol import Caller, Line, Tool, about, bullets, remark
from memtui.distill.layers import dossiers, persona, scenarios
from memtui.errors import MemtuiError
from memtui.records import LONGEST_PROPOSAL, SMALLEST_BUDGET, Memory, Status
from memtui.review import suggestions
from memtui.text import one_line, plural
from memtui.wiki.index import refresh_if_indexed

_LARGEST_BUDGET = 2_200  # tokens that fit into one answer
_Layer = TypeVar("_Layer", scenarios.Scenario, dossiers.Dossier)


class GetContext(Tool):
    """Get the user's standing rules, preferences and decisions for this project, and the names of its Skills. With a
    task, also the lessons, documents and symbols that bear on it. Call it once when you start a task."""

    called = "get_context"
    task: Annotated[str, about("What you are about to do.", 2_000)] = ""
    resume: Annotated[bool, msgspec.Meta(description="Add where the last session on this branch stopped.")] = False
    history: Annotated[bool, msgspec.Meta(description="Add quotes from past sessions on this task.")] = False
    budget: Annotated[int, msgspec.Meta(ge=0, le=_LARGEST_BUDGET, description="Tokens; 0 for the user's setting.")] = 0

    def answer(self, caller: Caller) -> Iterator[Line]:
        usual = caller.loadout.budget or caller.settings.pack.budget
        budget = max(
            SMALLEST_BUDGET, min(self.budget or usual, caller.loadout.budget or _LARGEST_BUDGET, _LARGEST_BUDGET)
        )
        branch = repository.branch(str(caller.folder)) if self.resume else None
        if self.task:
            refresh_if_indexed(caller.store, caller.project, caller.folder)
        request = PackRequest(caller.project, budget, self.task, branch, loadout=caller.loadout, history=self.history)
        pack = build_pack(caller.store, caller.recall, request)
        items = {item.text.partition("\n")[0]: item for item in pack.included}
        for line in _page(pack.text):
            yield Line(line.text, item.key, item.why) if (item := items.get(line.text)) else line
        if pack.no_room:
            yield remark(f"{plural(len(pack.no_room), 'more item')} did not fit; `search` finds any memory.")
        elif not pack.included:
            yield remark("The user has approved nothing for this project yet.")


class Read(Tool):
    """Read a Skill (the steps of a procedure that worked here), a scenario (the memories on one topic), a dossier (all
    about one person, service, library or error) or the user's persona. With no name, lists those of the kind."""

    called = "read"
    kind: Literal["skill", "scenario", "dossier", "persona"]
    name: Annotated[str, about("As listed. The persona has none.")] = ""

    def answer(self, caller: Caller) -> Iterable[Line]:
        if self.kind == "persona":
            whole = persona.persona(caller.store, caller.project.id)
            sections = {name: kept for name, memories in whole.items() if (kept := caller.allowed(memories))}
            memories = [memory for section in sections.values() for memory in section]
            return _page(pages.persona_page(sections), "persona", memories) if sections else [remark("It is empty.")]
        return {"skill": self._skill, "scenario": self._scenario, "dossier": self._dossier}[self.kind](caller)

    def _skill(self, caller: Caller) -> Iterable[Line]:
        skills = [
            s for s in caller.store.skills.deliverable(caller.project.id) if caller.loadout.priority(skill_key(s.id))
        ]
        for skill in skills:
            if self.name.strip().lower() in (skill.procedure.name, str(skill.id)):
                return _page(skill_markdown(skill, caller.store.skill_files.of(skill)), skill_key(skill.id))
        return self._choices(f"{skill.procedure.name}: {one_line(skill.procedure.when, 160)}" for skill in skills)

    def _scenario(self, caller: Caller) -> Iterable[Line]:
        every = scenarios.scenarios(caller.store, caller.project.id)
        fresh = [_narrowed(caller, each) for each in every if caller.allowed(each.memories)]
        for found in fresh:
            if found.name.lower() == self.name.strip().lower():
                page = pages.scenario_page(caller.store, found, with_history=bool(caller.loadout.priority(HISTORY)))
                return _page(page, f"scenario:{found.name}", found.memories)
        return self._choices(f"{found.name} ({plural(len(found.memories), 'memory')})" for found in fresh)

    def _dossier(self, caller: Caller) -> Iterable[Line]:
        caller.require(HISTORY, "raw history, which dossiers quote,")
        subjects = dossiers.subjects(caller.store, caller.project.id, [Status.APPROVED])
        if (name := self.name.strip()) and any(name.lower() in entity.name.lower() for entity in subjects):
            found = dossiers.dossier(caller.store, dossiers.find(caller.store, caller.project.id, name))
            found = _narrowed(caller, found)
            return _page(pages.dossier_page(found), f"dossier:{found.entity.name}", found.memories)
        return self._choices(f"{entity.name} ({entity.kind})" for entity in subjects)

    def _choices(self, choices: Iterable[str]) -> list[Line]:
        if self.name.strip():
            raise MemtuiError(f"This project has no {self.kind} {self.name!r}. Leave out the name to list them.")
        return bullets(choices, f"This project has no {self.kind} yet.")


class Propose(Tool):
    """Propose that something be remembered for later sessions: a lasting preference, convention, constraint, decision
    or fact, not a detail of the present task. The user reviews it, and no agent gets it until they approve."""

    called, read_only = "propose_memory", False
    text: Annotated[str, about("One sentence that stands alone.", LONGEST_PROPOSAL)]
    quote: Annotated[str, about("The user's own words that it rests on, exactly as they wrote them.", 1_000)] = ""

    def answer(self, caller: Caller) -> list[Line]:
        memory = suggestions.suggest(caller.store, caller.models, caller.project.id, self.text, self.quote)
        if memory is None:
            return [remark("Not proposed: the user has this already, or has turned it down. Do not propose it again.")]
        unfound = " The quote is in no stored message of theirs, so it was left out." if self.quote else ""
        return [remark(f"It waits in the user's Inbox as memory {memory.id}.{'' if memory.times else unfound}")]


def _narrowed(caller: Caller, layer: _Layer) -> _Layer:
    """Its note may speak of any of its memories, so it is left out if the loadout leaves out one of them."""
    is_whole = all(caller.loadout.of_memory(memory.id, memory.kind) for memory in layer.memories)
    return replace(layer, memories=caller.allowed(layer.memories), note=layer.note if is_whole else "")


def _page(marked: str, item: str = "", memories: Iterable[Memory] = ()) -> list[Line]:
    """A marked page's lines, each memory's with its key."""
    keys = {memory_line(memory): memory_key(memory.id) for memory in memories}
    title, *rest = marked.rpartition(marker.BEGIN)[2].partition(marker.END)[0].strip().split("\n")
    return [Line(title, item), *(Line(line, keys.get(line, ""), f"part of {item}") for line in rest)]
