"""Taking text back: the exports that are kept current and the installed Skills follow at once."""

from memtui.deliver import formats
from memtui.deliver.connect.skills import install_skills
from memtui.library.keeping import forget_plan, forgetting
from memtui.library.keeping.forget_plan import Plan
from memtui.store import Store


def forget(store: Store, plan: Plan) -> Plan:
    """Returns the plan as it turned out."""
    forgetting.forget(store, plan, rewrite)
    return forget_plan.settled(store, plan)


def rewrite(store: Store) -> None:
    formats.refresh_kept(store)
    install_skills(store)
