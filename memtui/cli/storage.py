"""How much room the store takes, its cold tier, and the memories that go unused."""

from dataclasses import asdict

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, say, say_json, tell
from memtui.cli.review import as_record
from memtui.config import load_settings
from memtui.maintenance import cooling
from memtui.review import disuse
from memtui.store.maintenance import database_file
from memtui.store.maintenance.database_file import megabytes
from memtui.text import one_line, plural

_LABELS = {
    "turns": "Turns", "cold_turns": "Compressed turns", "tool_output": "Tool output", "vectors": "Vectors of turns",
    "keywords": "Keyword index", "memories": "Memories and layers", "code": "CodeGraph", "wiki": "Wiki",
    "other": "Indexes and the rest",
}  # fmt: skip


@click.group("storage", invoke_without_command=True)
@json_option
@click.pass_context
def storage_command(ctx: click.Context, as_json: bool) -> None:
    """Show what takes up disk space, or compress old history."""
    if ctx.invoked_subcommand:
        return
    store, watermark = open_store(), load_settings().keeping.watermark_mb * 10**6
    size, layers, cold = database_file.size(store.path), store.cold.bytes_by_layer(), store.cold.count()
    layers["other"] = max(size - sum(layers.values()), 0)
    snapshots = sum(snapshot.size for snapshot in store.snapshots.all())
    if as_json:
        totals = {"bytes": size, "watermark_bytes": watermark, "snapshot_bytes": snapshots, "cold_turn_count": cold}
        say_json(totals | {"layers": layers})
        return
    remarks = {"cold_turns": plural(cold, "turn")}
    for name, label in _LABELS.items():
        say(f"{label:22}{megabytes(layers[name]):>12}  {remarks.get(name, '')}".rstrip())
    limit = f"old turns are compressed above {megabytes(watermark)}" if watermark else "no size limit"
    say(f"{'The store':22}{megabytes(size):>12}  {limit}\n{'Snapshots beside it':22}{megabytes(snapshots):>12}")


@storage_command.command("compress")
@click.option("--older-than", "days", metavar="DAYS", type=click.IntRange(0, 36500), help="Compress these at any size.")
@json_option
def compress_command(days: int | None, as_json: bool) -> None:
    """Drop old turns' vectors and tool output, until the store is below keeping.watermark_mb."""
    cooled = cooling.cool(open_store(), days)
    if as_json:
        say_json(asdict(cooled))
    if cooled.turns:
        sizes = f"{megabytes(cooled.bytes_before)} to {megabytes(cooled.bytes_after)}"
        tell(f"Compressed {plural(cooled.turns, 'turn')}. The store went from {sizes}.")
    elif days is None:
        tell("Nothing to compress: the store is below its size limit, or no turn is old enough. See --older-than.")
    else:
        tell("Nothing to compress: those turns are compressed already, or are quoted as evidence.")


# Its earlier name, which scripts may use.
storage_command.add_command(
    click.Command("cool", callback=compress_command.callback, params=compress_command.params, hidden=True)
)


@click.command("unused")
@all_projects_option
@json_option
def unused_command(all_projects: bool, as_json: bool) -> None:
    """List the memories that no agent has needed for long."""
    store = open_store()
    memories = disuse.unused(store, project_filter(store, all_projects))
    if as_json:
        say_json([as_record(store, memory) for memory in memories])
        return
    for memory in memories:
        say(f"{memory.id:>5}  {one_line(memory.text)}")
    tell("`memtui archive ID` retires one, and `memtui approve ID` keeps it." if memories else "None is unused.")
