"""Taking text back: the exports that are kept current and the installed Skills follow at once."""

from collections.abc import Callable
from pathlib import Path

from memtui.deliver import formats
from memtui.deliver.connect.skills import install_skills
from memtui.library.keeping import forget_plan, forgetting, restoring
from memtui.library.keeping.forget_plan import Plan
from memtui.library.keeping.restoring import Restored
from memtui.library.scratch import scratch
from memtui.store import Store


def forget(store: Store, plan: Plan) -> Plan:
    """Returns the plan as it turned out."""
    forgetting.forget(store, plan, rewrite)
    return forget_plan.settled(store, plan)


def restore(source: Path | None, passphrase: str, confirm: Callable[[str], object], *, any_profile: bool) -> Restored:
    restored = restoring.restore(source, passphrase, confirm, any_profile=any_profile)
    with scratch(), Store() as store:  # or it could write what is being forgotten
        rewrite(store)
    return restored


def rewrite(store: Store) -> None:
    formats.refresh_kept(store)
    install_skills(store)
