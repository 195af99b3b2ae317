from memtui.distill.layers.page_ties import pages_on_entity, pages_on_memories
from memtui.recall.pages import embed_pages, search_pages
from memtui.records import Entity, EntityKind, Job
from memtui.wiki.code import pages_about


def found(docs, query, models=None):
    return [hit.section.title for hit in search_pages(docs.store, models, query, docs.project.id)]


def embed(store, models):
    while tasks := store.tasks.due(Job.PAGES, 1, float("inf")):
        embed_pages(store, models, tasks)


def test_keywords_find_sections_in_any_script_and_inside_names(manual):
    manual.save({"a.md": "# Headers\nCall parseHttpHeader.\n# 部署\n数据库迁移之前先备份。\n"})
    assert found(manual, "http parse")[0] == "Headers"
    assert found(manual, "迁移") == ["部署"]
    assert found(manual, 'snapshots" OR (') == ["Database"]
    assert found(manual, "sandw") == ["Lunch"]


def test_meaning_finds_a_section_that_shares_no_word(manual, store, models):
    assert found(manual, "where can I eat food", models) == []
    embed(store, models)
    assert found(manual, "where can I eat food", models)[0] == "Lunch"


def test_an_edit_leaves_only_its_own_passage_to_embed(manual, store, world, models):
    world.run("wiki", "index", cwd=manual.folder)
    assert store.wiki.passages.count_waiting(manual.project.id) == {}
    manual.save({"docs/rollback.md": "# Rolling back\nRedeploy the previous tag.\n\n## Database\nReplay the log.\n"})
    assert list(store.wiki.passages.count_waiting(manual.project.id).values()) == [1]


def test_pages_and_code_lead_to_each_other_while_the_code_is_there(manual, store, world):
    assert world.json("wiki", "show", "Deploying", cwd=manual.folder)["code"] == {
        "round_cents": "money.py:1",
        "money.py": "money.py",
    }
    for symbol in store.code.symbols.in_file(manual.project.id, "money.py"):
        assert [(page.title, line) for page, line in pages_about(store, manual.project.id, symbol)] == [
            ("Deploying", 4)
        ]
    manual.save({"money.py": "RATE = 2\n"})
    assert list(world.json("wiki", "show", "Deploying", cwd=manual.folder)["code"]) == ["money.py"]


def test_pages_are_tied_to_the_decisions_scenarios_and_dossiers_that_they_speak_of(manual, store, world):
    decision = "Roll back by redeploying the previous tag."
    world.run("add", decision, "--kind", "decision", cwd=manual.folder)
    world.run("dossiers", "canteen", "--track", "service", cwd=manual.folder)
    memories = store.memories.deliverable(manual.project.id)
    with store.transaction():
        store.edits.set_found_topics({memories[0].id: "Releases"})
    rollback, lunch = (world.json("wiki", "show", name, cwd=manual.folder) for name in ("rollback", "lunch"))
    assert (rollback["decisions"], rollback["scenarios"], rollback["dossiers"]) == ([decision], ["Releases"], [])
    assert (lunch["decisions"], lunch["scenarios"], lunch["dossiers"]) == ([], [], ["canteen"])
    assert [page.title for page, _ in pages_on_memories(store, manual.project.id, memories)] == ["Rolling back"]
    canteen = Entity(manual.project.id, "canteen", EntityKind.SERVICE, 0)
    assert [page.title for page, _ in pages_on_entity(store, canteen)] == ["Lunch"]
