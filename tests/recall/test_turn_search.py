import pytest

from memtui.recall import turn_index, turns
from memtui.recall.turn_index import TurnIndex, embed_turns
from memtui.recall.turns import Gates, search_turns
from memtui.records import Job
from memtui.sources.projects import project_at

CHATTER = [
    "Rename the header component",
    "The footer needs more padding",
    "Update the licence year",
    "Sort the imports",
]


@pytest.fixture
def search(world, store, models, shop):
    """Over one index of all projects, as the sidecar keeps."""
    index = TurnIndex()
    for text in CHATTER:
        world.claude(shop).user(text)

    def find(query, *, embed=True, **gates):
        world.run("sync", "--logs-only")
        if embed:
            embed_turns(store, models, store.tasks.due(Job.EMBED, 1000, float("inf")))
        found = search_turns(store, models, index, query, project_at(store, shop).id, Gates(**gates))
        return [hit.turn.text for hit in found]

    return find


def test_a_turn_is_found_by_its_meaning(world, shop, search):
    world.claude(shop).user("Customers are billed twice for one order")
    assert search("duplicate payment charge")[0] == "Customers are billed twice for one order"


def test_an_answer_is_found_by_the_question_before_it(world, shop, search):
    world.claude(shop).user("Which port does staging listen on?").agent("That would be 8443.")
    assert "That would be 8443." in search("staging port")[:2]


def test_a_date_picks_among_like_turns_and_else_the_newest_wins(world, shop, search):
    for age, name in [(60, "red"), (14, "green"), (0, "blue")]:
        world.claude(shop, days_ago=age).user(f"The deploy failed on the {name} cluster")
    assert "green" in search("which deploy failed two weeks ago")[0]
    world.claude(shop, days_ago=0).user("Rotate the keys!")
    world.claude(shop, days_ago=300).user("Rotate the keys.")
    assert search("rotate keys")[0] == "Rotate the keys!"


def test_commands_and_turns_without_a_vector_yet_are_found(world, shop, search):
    search("anything")
    world.claude(shop).user("the zeppelin is late").shell("make zeppelin")
    assert set(search("zeppelin", embed=False)[:2]) == {"the zeppelin is late", "make zeppelin"}


def test_another_project_neither_shows_nor_crowds_out(world, shop, search):
    log = world.claude(world.project("blog"))
    for number in range(30):
        log.user(f"zeppelin {number}")
    world.claude(shop).user("we spoke of a zeppelin once, among many other things")
    assert search("zeppelin", count=1) == ["we spoke of a zeppelin once, among many other things"]
    assert len(search("zeppelin", count=50)) == len(CHATTER) + 1


def test_an_erased_turn_is_not_found_and_takes_no_place(world, shop, store, search):
    world.claude(shop).user("the zeppelin is late")
    assert search("zeppelin", count=1) == ["the zeppelin is late"]
    store.turns.erase(list(store.turns.matching("zeppelin", None, 9)))
    [found] = search("zeppelin", count=1)
    assert found in CHATTER


def test_count_and_size_are_gates_but_the_best_turn_always_comes(search):
    assert len(search("header", count=3)) == 3
    assert len(search("header", characters=57)) == 2
    assert search("header", characters=1) == [CHATTER[0]]


def test_past_the_time_out_vectors_answer_alone(world, shop, search):
    log = world.claude(shop)
    for number in range(300):
        log.shell(f"make header{number} header")
    assert any(text.startswith("make") for text in search("header"))
    assert search("header", seconds=-1)[0] == CHATTER[0]
    assert set(search("header", seconds=-1)) == set(CHATTER)


@pytest.mark.parametrize(
    "query", ['header" OR *', "NEAR(header", "header\0", "header \ud800", "header " * 5000], ids=range(5)
)
def test_a_query_is_only_text(search, query):
    assert search(query)[0] == CHATTER[0]


def test_a_long_history_is_searched_by_sketches_with_the_same_result(world, shop, store, models, search, monkeypatch):
    monkeypatch.setattr(turn_index, "_EXACT", 2)
    sketched = TurnIndex(sketch_from=1)
    for text in ("Customers are billed twice for one order", "The card was declined"):
        world.claude(shop).user(text)
        exact = search("duplicate payment charge")
        found = search_turns(store, models, sketched, "duplicate payment charge", None, Gates())
        assert [hit.turn.text for hit in found] == exact


def test_a_command_is_found_even_if_its_words_are_too_common_to_rank(world, shop, search, monkeypatch):
    monkeypatch.setattr(turns, "_RANKED", 3)
    log = world.claude(shop)
    for number in range(5):
        log.shell(f"kubectl rollout restart app{number}")
    assert search("kubectl rollout")[0].startswith("kubectl")
    assert search("kubectl rollout app2")[0].endswith("app2")
