from tests.support.reading import Reading

HISTORY = "\n".join([
    "# aider chat started at 2026-03-01 08:00:00", "", "> Aider v0.86.2  ", "",
    "# aider chat started at 2026-03-01 09:00:00", "", "> aider --api-key hunter2  ", "",
    "#### /add cart.py  ", "> Added cart.py  ", "",
    "#### rename total  ", "#### to amount  ", "",
    "<thinking-content-7f>Hm.</thinking-content-7f>", "#### A heading", "> A quote", "",
    "> Applied edit to cart.py  ", "",
    "#### /ask why?  ", "", "Because",
])  # fmt: skip
SAID = [("human", "rename total\nto amount"), ("agent", "#### A heading\n> A quote"), ("aside", "why?")]


def test_a_history_is_found_in_a_project_that_another_agent_worked_in(world, shop):
    world.claude(shop).user("hello")
    (shop / ".aider.chat.history.md").write_text(HISTORY)
    read = Reading(world)
    assert read.said[1:] == [*SAID, ("agent", "Because")]
    assert [session.cwd for session in read.sessions] == [str(shop)] * 2
    assert not world.stored("hunter2")


def test_a_history_that_grows_or_moves_doubles_nothing(world, shop):
    (path := shop / ".aider.chat.history.md").write_text(HISTORY)
    Reading(world, "--from", shop)
    path.write_text(f"{HISTORY} it is clearer.\n\n#### thanks  \n")
    assert Reading(world).said == [*SAID, ("agent", "Because it is clearer."), ("human", "thanks")]
    assert len(Reading(world, "--from", shop.rename(shop.with_name("store"))).turns) == 5


def test_a_history_whose_line_ends_were_trimmed_is_still_read(world):
    lines = ["# aider chat started at 2026-03-01 09:00:00", "#### hello", "", "```", "#### in a fence", "```"]
    (world.home / ".aider.chat.history.md").write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert Reading(world).typed == ["hello"]


def test_a_history_with_no_session_in_it_is_reported(world):
    (world.home / ".aider.chat.history.md").write_text("#### hello  \n")
    assert "it has no line `# aider chat started at`" in Reading(world).problems[0]
