"""The files that came with an adopted Skill, as they were then. Later versions of the Skill inherit them."""

from collections.abc import Mapping

from memtui.records import Skill
from memtui.store.tables import Tables


class SkillFiles(Tables):
    def add(self, skill: Skill, texts: Mapping[str, str]) -> None:
        rows = [(skill.id, skill.version, name, text) for name, text in texts.items()]
        self._db.executemany("INSERT OR REPLACE INTO skill_files VALUES (?, ?, ?, ?)", rows)

    def of(self, skill: Skill) -> dict[str, str]:
        """By name, those that the version in force lists among its resources."""
        query = "SELECT name, text FROM skill_files WHERE skill_id = ? AND version <= ? ORDER BY version"
        rows = self._db.execute(query, (skill.id, skill.version))
        return {name: text for name, text in rows if name in skill.procedure.resources}

    def texts(self, skill_id: int) -> list[str]:
        """The contents of the Skill's files, in any of its versions."""
        return [row[0] for row in self._db.execute("SELECT text FROM skill_files WHERE skill_id = ?", (skill_id,))]

    def names(self, skill_id: int) -> list[str]:
        """The names of the Skill's files, in any of its versions."""
        return [row[0] for row in self._db.execute("SELECT name FROM skill_files WHERE skill_id = ?", (skill_id,))]
