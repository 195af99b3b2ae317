from tests.support.reading import add_lines


def test_the_doctor_shows_what_was_found_and_what_is_still_to_read(world, shop):
    world.claude(shop).user("hello")
    assert "1 not read yet" in world.run("doctor")
    world.run("sync", "--logs-only")
    report = world.json("doctor")
    assert [(a["agent"], a["logs"], a["sessions"]) for a in report["agents"] if a["logs"]] == [("claude-code", 1, 1)]
    assert "~/.codex/sessions (not there)" in world.run("doctor", "--folders")


def test_each_thing_that_was_skipped_has_its_cause_and_remedy(world, shop):
    world.settings('[watch]\nfolders = ["~/logs", "~/typo"]\nexclude_agents = ["pi"]\nexclude_projects = ["/private"]')
    world.claude(shop).append(b'oops\n{"type": "us')
    world.claude("/private").user("hello")
    add_lines(world.home / "logs/prices.jsonl", {"price": 3})
    damaged = add_lines(world.home / ".hermes/state.db", "not a database" * 100)
    world.run("sync", "--logs-only")
    result = world.attempt("doctor")
    for part in (
        "~/.hermes/state.db\n  cannot be read: the database is damaged\n  To do: let its agent repair it",
        "~/typo\n  is in watch.folders, but does not exist",
        "~/logs/prices.jsonl\n  in no format that memtui knows",
        "1 bad line skipped",
        "its last line is unfinished",
        "1 log left out for /private",
        "excluded by watch.exclude_agents",
        "2 problems found.",
    ):
        assert part in result.stdout
    assert result.exit_code == 1
    damaged.unlink()
    world.run("sync", "--logs-only")
    assert len(world.json("status")["problems"]) == 1


def test_the_doctor_explains_settings_that_stop_every_other_command(world):
    world.settings("[watch]\nfolders = 3")
    assert "To do: Run `memtui config edit`" in world.attempt("doctor").stdout
