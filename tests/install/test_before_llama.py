"""Everything but the models works while llama.cpp is still being built."""

import subprocess

from memtui.core import client
from tests.support.world import wait_until

RULE = "From now on always use pnpm in this repo, never npm."


def test_history_search_and_agents_files_need_no_llama(world, shop, models, unbuilt):
    world.claude(shop).user(RULE)
    (shop / "CLAUDE.md").write_text("- Run the linter before each commit.\n")
    assert "llama.cpp is not installed" in unbuilt.run("sync").stderr
    assert unbuilt.status()["failures"] == []
    for command, expected in [
        (["search", "pnpm"], "pnpm"),
        (["instructions"], "linter"),
        (["add", "Amounts are whole cents."], "cents"),
        (["export", "--task", "round the amounts"], "cents"),
    ]:
        result = unbuilt.run(*command, cwd=shop)
        assert (result.returncode, expected in result.stdout) == (0, True), result.stderr
    assert unbuilt.run("models", "check").stderr.startswith("Error: llama.cpp is not installed")


def test_a_running_sidecar_starts_to_propose_once_llama_is_there(world, shop, models, unbuilt):
    world.claude(shop).user(RULE)
    with subprocess.Popen([*unbuilt.memtui, "watch"], stdin=subprocess.DEVNULL) as sidecar:
        try:
            wait_until(lambda: world.json("status")["sessions"] and world.json("status")["watching"])
            assert client.ask("search", text="pnpm", project_id=world.json("projects")[0]["id"])["ids"]
            assert world.memories() == []
            unbuilt.gain_llama()
            assert "pnpm" in wait_until(world.memories)[0]["text"]
        finally:
            sidecar.terminate()
    assert world.json("status")["failures"] == []
