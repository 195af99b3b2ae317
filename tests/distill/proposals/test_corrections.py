import pytest

from memtui.distill.language.clauses import prose

pytestmark = pytest.mark.usefixtures("models")


def correct(world, folder, texts):
    for text in texts:
        world.claude(folder).user("fix the total").agent("Done.").user(text)
    world.run("sync")
    return [(memory["text"], memory["times"]) for memory in world.memories()]


@pytest.mark.parametrize(
    "texts",
    [
        ["read it in full", "no, read the module in its entirety", "read them in their entirety"],
        ["ask before committing", "no, ask before you commit", "ask me before committing it"],
        ["no, read it in full"] * 3,
    ],
)
def test_one_correction_in_any_wording_is_one_proposal(world, shop, texts):
    assert [times for _, times in correct(world, shop, texts)] == [3]


def test_a_wording_that_fills_the_search_joins_the_proposal_that_is_there(world, shop, monkeypatch):
    monkeypatch.setattr("memtui.distill.proposals.corrections._SEARCHED", 3)
    correct(world, shop, ["read the module in full"] * 3)
    assert correct(world, shop, ["read every stack trace in full"] * 3) == [("Read the module in full.", 6)]


def test_corrections_on_different_things_stay_apart(world, shop):
    assert len(correct(world, shop, ["no, ask before deleting"] * 3 + ["no, read it in full"] * 3)) == 2


@pytest.mark.parametrize(
    "prompt",
    [
        "Say ok. Do not call a tool.",
        "Review pull request {n}, titled {title}, and list what is wrong with it. Do not post a comment.",
    ],
)
def test_what_a_script_sends_to_each_new_session_is_no_correction(world, shop, prompt):
    for n, title in enumerate(["cart", "footer", "login", "search"]):
        world.claude(shop).user(prompt.format(n=n, title=title)).agent("ok")
    world.run("sync")
    assert [memory for memory in world.memories() if memory["origin"] == "repeated"] == []


def test_what_a_loop_sends_to_one_session_is_no_correction(world, shop):
    assert correct(world, shop, ["Continue with the next item on the list. Do not stop until it is done."] * 4) == []


def test_a_rule_in_a_template_is_proposed_as_said_once(world, shop):
    template = (
        "Take ticket {} from the board, find the code that it is about, mend it, and then describe the change in the"
        " ticket so that the support desk can answer the customer. From now on always use pnpm in this repo, never npm."
    )
    assert correct(world, shop, map(template.format, range(4))) == [("Always use pnpm in this repo, never npm.", 1)]


@pytest.mark.parametrize("line", ["➜  shop git:(main) npm run dev", "(venv) dev@box:~/shop$ npm run dev"])
def test_a_pasted_shell_prompt_is_not_the_users_prose(line):
    text = f"{line}\nmail dev@example.com about it"
    assert [text[slice(*span)] for span in prose(text)] == ["mail dev@example.com about it"]
