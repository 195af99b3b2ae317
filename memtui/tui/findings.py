"""What the first run has found so far, a line for each thing."""

from textual.content import Content

from memtui.inference.runtime import Build
from memtui.records import Origin, Project, Status
from memtui.sidecar.status import Standing
from memtui.sources import registry
from memtui.store import Store
from memtui.text import plural
from memtui.tui import look
from memtui.tui.pace import Pace

_NAMED_AGENTS = 3


def sessions_line(now: Standing, *, is_demo: bool) -> Content:
    if not now.sessions:
        if now.watching and not now.unread_logs:
            return look.plain("○ No agent's logs were found. `memtui doctor --folders` shows where it looks.")
        return _marked("◐", look.ACCENT, "Looking for your agents' logs…")
    busiest = sorted(now.sessions, key=lambda agent: -now.sessions[agent])
    named = ", ".join(f"{registry.title(agent)} ({now.sessions[agent]:,})" for agent in busiest[:_NAMED_AGENTS])
    if len(busiest) > _NAMED_AGENTS:
        named += f" and {len(busiest) - _NAMED_AGENTS} more"
    return _marked("✓", look.GOOD, f"Demo: made-up sessions of {named}" if is_demo else f"Found sessions of {named}")


def repeats_line(store: Store, project_id: int | None) -> Content | None:
    memories = store.memories.of(project_id, [Status.PENDING, Status.APPROVED])
    counts = [each.times for each in memories if each.origin in (Origin.SAID, Origin.REPEATED) and each.times > 1]
    if not counts:
        return None
    said = f"You keep repeating {plural(len(counts), 'thing')} to your agents: {sum(counts):,} times in all"
    return _marked("✓", look.GOOD, said)


def files_line(store: Store, project: Project, *, name_project: bool) -> Content | None:
    """What agents' own files cost and get wrong. It can take a while, so keep it off the screen's thread."""
    from memtui.instructions.audit import Audit  # its parsers would hold up the first screen

    audit = Audit(store, project.id)
    if not audit.entries:
        return None
    subject = f"Agents' files in {project.name}" if name_project else "Agents' files"
    mark, style = ("!", look.WARNING) if audit.problems else ("✓", look.GOOD)
    return _marked(mark, style, f"{subject}: {audit.summary}")


def build_line(build: Build) -> Content:
    if build.problem:
        return _marked("✗", look.BAD, build.problem)
    return progress_line(f"{build.step} llama.cpp", build.percent / 100, "History and search work now")


def work_line(pace: Pace) -> Content | None:
    if not pace.doing or pace.share >= 1:
        return None
    return progress_line(pace.doing.capitalize(), pace.share, pace.time_left)


def progress_line(doing: str, share: float, remark: str) -> Content:
    """The bar comes first, so that it stays in place when the words change."""
    words = look.plain(f" {int(share * 100):>2}% {doing}  ")
    return Content.assemble(look.plain("◐ ", look.ACCENT), look.progress(share), words, look.plain(remark, look.MUTED))


def _marked(mark: str, style: str, text: str) -> Content:
    return look.plain(f"{mark} ", style) + look.plain(text)
