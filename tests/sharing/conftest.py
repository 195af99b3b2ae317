import pytest

from tests.support.people import Person, Remote


@pytest.fixture
def lead(world):
    return Person(world, "lead")


@pytest.fixture
def dev(world):
    return Person(world, "dev")


@pytest.fixture
def qa(world):
    return Person(world, "qa")


@pytest.fixture
def remote(world, lead, dev, qa):
    """Of a team that all three are in."""
    remote = Remote(world)
    lead.run("team", "create", "core", remote.path, "--as", "lead")
    for person in (dev, qa):
        person.run("team", "join", remote.path, "--as", person.name)
    for person in (lead, dev):
        person.sync()
    return remote


@pytest.fixture
def rule(remote, lead, dev, qa):
    """By person, the id of one memory of lead's that all three have approved."""
    ids = {lead: lead.add("Use pnpm, never npm.")}
    lead.run("share", ids[lead])
    lead.sync()
    for person in (dev, qa):
        person.sync()
        [ids[person]] = person.approve_all()
    return ids
