"""What every part of the app works with."""

import sqlite3
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from memtui.config import Settings
from memtui.errors import MemtuiError, explain_os_error
from memtui.records import Project
from memtui.sources.projects import project_at
from memtui.store import Store, explain

if TYPE_CHECKING:
    from memtui.recall.service import Recall


@dataclass
class AppContext:
    store: Store
    settings: Settings
    folder: Project  # of the folder that the app was started in
    project: Project | None  # the one on show; None for all
    tell: Callable[[str, bool], None]  # shows a message; True makes it an error
    changed: Callable[[], None]  # redraws what the store holds
    show: Callable[[str, Hashable], None]  # goes to the list with this title and, unless None, to this in it
    last_search: str = ""
    reset_id: str = field(init=False)  # the store's, when it was last looked at; see `Store.reset_id`

    def __post_init__(self) -> None:
        self.reset_id = self.store.reset_id()

    @property
    def project_id(self) -> int | None:
        return self.project.id if self.project else None

    @property
    def recall(self) -> "Recall":
        """A busy sidecar is not waited for: keywords answer instead."""
        from memtui.recall.service import Recall  # numpy would hold up the first screen

        return Recall(self.store, patience=0.3)

    def projects(self) -> list[Project]:
        return [self.project] if self.project else self.store.projects.in_use()

    def latest_project(self) -> Project | None:
        """The one on show, or else the one last worked in."""
        return next(iter(self.projects()), None)

    def follow_reset(self) -> None:
        """After a restore or a forgetting, a project may be gone or go by another id."""
        self.reset_id, self.last_search = self.store.reset_id(), ""
        self.folder, shown = project_at(self.store, self.folder.path), self.project and self.project.path
        self.project = next((project for project in self.store.projects.in_use() if project.path == shown), None)

    def done(self, message: str) -> None:
        """After an act: say so, and show its result."""
        self.tell(message, False)
        self.changed()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """An error that the user can mend becomes a message, and the app goes on."""
        try:
            yield
        except MemtuiError as error:
            self.tell(str(error), True)
        except sqlite3.Error as error:
            self.tell(explain(error), True)
        except OSError as error:
            self.tell(explain_os_error(error), True)
