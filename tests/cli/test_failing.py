"""A command that fails changes nothing, and one that is cut short does not claim to be done."""

import pytest

from memtui.maintenance import forget_plan, forgetting
from memtui.maintenance.losses import Target
from memtui.review import review
from memtui.sidecar import jobs
from memtui.store import Store
from tests.support.traces import sql


def test_add_with_broken_settings_adds_nothing(world, shop):
    world.settings("[ui]\ntheem = 'light'\n")
    world.error("add", "Use pnpm.", cwd=shop)
    assert world.memories("approved") == []


@pytest.mark.parametrize("command", ["approve", "reject", "archive"])
def test_one_unknown_id_leaves_the_others_as_they_were(world, shop, command):
    (pack := world.root / "theirs.mempack").write_text('memtui-pack = 1\n[[memory]]\ntext = "Use pnpm."\n[end]\n')
    world.run("import", pack, cwd=shop)
    assert "no memory 99" in world.error(command, 1, 99)
    assert len(world.memories()) == 1


def test_add_compares_only_its_own_memory(world, shop, models):
    rules = "".join(f'[[memory]]\ntext = "Keep ledger {name} sorted."\n' for name in ("north", "south"))
    (pack := world.root / "theirs.mempack").write_text(f"memtui-pack = 1\n{rules}[end]\n")
    world.run("import", pack, cwd=shop)
    world.run("add", "Use pnpm.", cwd=shop)
    waiting = sql(world.data / "memtui.db", "SELECT subject FROM tasks WHERE job = 'relate' AND state = 'pending'")
    assert sorted(waiting) == [(1,), (2,)]


def test_a_sync_does_all_its_work_although_a_forgetting_comes_between(world, shop, models, monkeypatch):
    world.run("add", "Use pnpm.", cwd=shop)
    world.claude(shop).user("look at the cart page").user("now the checkout page")
    work_once = jobs.work_once

    def forget_first(*arguments):
        monkeypatch.setattr(jobs, "work_once", work_once)
        with Store() as other:
            forgetting.forget(other, forget_plan.plan(other, Target((1,))))
        return work_once(*arguments)

    monkeypatch.setattr(jobs, "work_once", forget_first)
    assert world.json("sync")["backlog"] == 0


def test_undoing_a_combine_takes_the_quote_and_the_date_off_again(world, shop, store):
    world.claude(shop, days_ago=9).user("Use pnpm here.")
    world.claude(shop).user("Write ISO dates.")
    world.run("sync", "--logs-only")
    kept, repeat = (review.remember(store, turn, store.turns.get(turn).text) for turn in (1, 2))
    world.run("combine", repeat.id, kept.id)
    assert len(store.memories.evidence(kept.id)) == 2
    world.run("undo")
    assert store.memories.get(kept.id) == kept
    assert len(store.memories.evidence(repeat.id)) == 1
