from hypothesis import given
from hypothesis import strategies as st

from memtui.recall.gist import gist
from memtui.recall.query import Query
from memtui.records import Status
from memtui.review import review
from memtui.sources.projects import project_at
from tests.support.screen import drawn, running_app

CAUSE = "The root cause: the invoice job runs twice because both cron hosts hold the scheduler lock."


def search(world, shop, query, *options):
    return world.json("search", query, *options, cwd=shop)


def test_search_admits_that_nothing_answers(world, shop, models):
    world.claude(shop).user("Invoices go out twice").agent(CAUSE)
    world.run("sync")
    assert not search(world, shop, "why were invoices sent twice?")[0]["weak"]
    assert {hit["weak"] for hit in search(world, shop, "which font did we pick for the logo?")} == {True}
    assert "Nothing found" in world.attempt("search", "which font did we pick for the logo?", cwd=shop).stderr


def test_without_the_embedder_one_shared_word_is_no_answer(world, shop):
    world.claude(shop).user("The invoice job runs twice")
    world.run("sync", "--logs-only")
    assert [hit["weak"] for hit in search(world, shop, "invoice job")] == [False]
    assert [hit["weak"] for hit in search(world, shop, "logo font on the invoice")] == [True]


def test_the_answer_leads_whatever_holds_it_and_a_rejected_memory_is_none(world, shop, store, models):
    (shop / "README.md").write_text("# Shop\n\n## Refunds\n\nA refund takes a fortnight.\n")
    world.claude(shop).user("Invoices go out twice").agent(CAUSE)
    for command in (["sync"], ["wiki", "index"], ["add", "Use pnpm, never npm."], ["add", "Keep answers short."]):
        world.run(*command, cwd=shop)
    wrong = review.add(store, project_at(store, shop).id, "The invoice job runs twice on purpose.")
    review.reject(store, [wrong.id])
    assert store.memories.get(wrong.id).status is Status.REJECTED
    for query, kind in {
        "why does the invoice job run twice": "turn",
        "how long does a refund take": "page",
        "npm or pnpm": "memory",
    }.items():
        hits = search(world, shop, query, "--in", "all")
        assert {hit["type"] for hit in hits if not hit["weak"]} == {kind} == {hits[0]["type"]}
        assert "on purpose" not in str(hits)


def test_a_hit_that_was_taken_back_comes_with_the_last_word_and_can_be_read_around(world, shop, models):
    log = world.claude(shop).user("Invoices go out twice").agent(CAUSE).user("It still happens")
    log.agent("I was wrong about the scheduler lock: the invoice job runs twice because the queue redelivers it.")
    log.user("Actually, make the footer blue")
    world.run("sync")
    hits = {hit["text"]: hit for hit in search(world, shop, "why does the invoice job run twice")}
    assert "queue redelivers" in hits[CAUSE]["later"]["text"]
    assert hits[hits[CAUSE]["later"]["text"]]["later"] is None
    around = world.json("turn", hits[CAUSE]["id"], "--before", 1, "--after", 1)
    assert [turn["text"] for turn in around] == ["Invoices go out twice", CAUSE, "It still happens"]
    assert "no turn" in world.error("turn", 999)


async def test_the_app_says_when_its_rows_are_only_the_closest(world, shop):
    world.claude(shop).user("The invoice job runs twice")
    world.run("sync", "--logs-only")
    async with running_app(shop) as pilot:
        await pilot.press("ctrl+f", *"invoi")
        screen = await drawn(pilot)
        assert "Nothing answers" not in screen
        assert "turn 1" in screen
        await pilot.press(*"ce logo font")
        assert "Nothing answers" in await drawn(pilot)


def test_only_words_are_embedded_unless_there_is_nothing_but_code():
    assert gist("## **Fixed** `src/a/b/cart.py`, see https://x.io/1.\n```\nlog\n```\nDon't retry?") == (
        "Fixed cart py see Don't retry?"
    )
    assert gist("```sh\nmake dist\n```") == "sh make dist"


@given(st.text("ab .*#`\n規", max_size=300), st.integers(10, 80))
def test_a_passage_is_one_line_within_its_length(text, longest):
    passage = Query("a", {}, {"a": 1.0}).passage(text, longest)
    assert "\n" not in passage
    assert len(passage) <= longest + 1
