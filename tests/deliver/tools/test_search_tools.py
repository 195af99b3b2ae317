import re

from memtui.deliver import tools


def test_a_hit_names_its_turn_by_which_the_agent_reads_on(world, shop, agent):
    log = world.claude(shop).user("Invoices go out twice").agent("Both hosts hold the scheduler lock. " + "規 " * 4000)
    log.user("Then run it on one host")
    world.run("sync", "--logs-only")
    [turn] = re.findall(rf"session {log.id[:8]}, turn (\d+)", agent.ask("search", query="scheduler lock"))
    text = agent.ask("read_history", turn=turn)
    assert text.index("not reviewed") < text.index("Invoices") < text.index("Both hosts") < text.index("on one host")
    assert len(text.encode()) <= tools.LARGEST_ANSWER


def test_another_projects_turn_cannot_be_read(world, agent):
    world.claude(world.project("blog")).user("the secret plan")
    world.run("sync", "--logs-only")
    assert "no turn 1" in agent.refused("read_history", turn=1)


def test_the_agent_is_told_that_nothing_answers(world, shop, agent):
    world.claude(shop).user("The invoice job runs twice")
    world.run("sync", "--logs-only")
    assert "Nothing found" in agent.ask("search", query="logo font on the invoice")
