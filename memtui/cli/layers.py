"""The upper layers: persona, scenarios and dossiers."""

from dataclasses import asdict

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.cli.output import say_listing
from memtui.deliver import pages
from memtui.distill.layers import dossiers, persona, scenarios
from memtui.records import EntityKind, Memory
from memtui.review import layers
from memtui.text import plural


@click.command("persona")
@click.option("--all-projects", is_flag=True, help="With the preferences stated in every project.")
@json_option
def persona_command(all_projects: bool, as_json: bool) -> None:
    """Show who you are and how you work, from approved memories."""
    store = open_store()
    sections = persona.persona(store, None if all_projects else here(store).id)
    if as_json:
        say_json({name: list(map(_persona_line, memories)) for name, memories in sections.items()})
    else:
        say(pages.persona_page(sections).rstrip())
        if not sections:
            tell("Nothing yet. Approve a habit or a preference, or `memtui add --global` one.")


def _persona_line(memory: Memory) -> dict[str, object]:
    return {"id": memory.id, "text": memory.text, "scope": memory.scope}


@click.command("scenarios")
@click.argument("name", required=False)
@click.option("--rename", metavar="NEW", help="Another scenario's name joins the two.")
@click.option("--note", help="Your own words on it; empty removes them.")
@json_option
def scenarios_command(name: str | None, rename: str | None, note: str | None, as_json: bool) -> None:
    """List this project's memories by topic, or show or edit one topic."""
    store = open_store()
    project_id = here(store).id
    if name is None and (rename is not None or note is not None):
        raise click.UsageError("Name the scenario to change.")
    if name and note is not None:
        layers.note_scenario(store, scenarios.find(store, project_id, name), note)
    if name and rename is not None:
        name = layers.rename_scenario(store, scenarios.find(store, project_id, name), rename)
    found = [scenarios.find(store, project_id, name)] if name else scenarios.scenarios(store, project_id)
    if name and not as_json:
        say(pages.scenario_page(store, found[0]).rstrip())
        return
    records = [{"name": s.name, "note": s.note, "memories": [memory.id for memory in s.memories]} for s in found]
    lines = (f"{plural(len(scenario.memories), 'memory'):>12}  {scenario.name}" for scenario in found)
    say_listing(as_json, records, lines, "No approved memories here yet.")


@click.command("dossiers")
@click.argument("name", required=False)
@click.option("--track", "kind", type=click.Choice(EntityKind, case_sensitive=False), help="Keep a dossier on NAME.")
@click.option("--note", help="Your own words on it; empty removes them.")
@click.option("--hide", is_flag=True, help="Keep no dossier on NAME.")
@json_option
def dossiers_command(name: str | None, kind: EntityKind | None, note: str | None, hide: bool, as_json: bool) -> None:
    """List the topics, people, services, libraries and errors that recur, or show one."""
    store = open_store()
    project_id = here(store).id
    if name is None:
        if kind or hide or note is not None:
            raise click.UsageError("Name the dossier to change.")
        found = dossiers.subjects(store, project_id)
        lines = (f"{entity.kind:8} {plural(entity.sessions, 'session'):>12}  {entity.name}" for entity in found)
        say_listing(as_json, list(map(asdict, found)), lines, "Nothing recurs here yet.")
        return
    entity = layers.track(store, project_id, name, kind) if kind else dossiers.find(store, project_id, name)
    if note is not None:
        layers.note_dossier(store, entity, note)
    if hide:
        layers.hide_dossier(store, entity)
        tell(f"Hid {entity.name}.")
    elif as_json:
        say_json(asdict(dossiers.dossier(store, entity)))
    else:
        say(pages.dossier_page(dossiers.dossier(store, entity), dossiers.waiting(store, entity)).rstrip())
