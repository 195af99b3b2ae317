"""The job that compares what was said across a project's sessions: habits, and proposals that were taken back."""

from memtui.distill import reversals
from memtui.distill.habits import proposing
from memtui.inference.models import Models
from memtui.records import Task
from memtui.store import Store


def compare_sessions(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        habits = proposing.weigh(store, models, task.subject)
        doubts = reversals.doubts(store, models, task.subject)
        with store.transaction():
            if store.tasks.finish(task, found=bool(habits)):
                proposing.file(store, task.subject, habits)
                for memory_id, sentences in doubts.items():
                    store.doubts.replace(memory_id, reversals.SOURCE, sentences)
