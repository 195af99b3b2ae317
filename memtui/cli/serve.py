"""The tools for agents: over MCP, and over HTTP."""

from contextlib import closing
from pathlib import Path

import click

from memtui.cli.common import json_option, profile_for, say, say_json, tell
from memtui.core.dialects import AGENTS
from memtui.errors import MemtuiError

_project_option = click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The project's folder, if not this one.",
)
_role_option = click.option("--role", default="", envvar="MEMTUI_ROLE", metavar="NAME", help="Use this role's loadout.")


@click.command("mcp")
@click.option("--agent", default="mcp", metavar="NAME", help="Who is asking, for its loadout and the record.")
@_role_option
@_project_option
def mcp_command(agent: str, role: str, project: Path | None) -> None:
    """Serve this project's memory, code and wiki to an agent, over MCP. The agent runs this."""
    from memtui.deliver.mcp_server import Server

    profile = click.get_current_context().find_root().params["profile"]
    Server(AGENTS.get(agent, agent), role, str(project or ""), profile).serve()


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes a free one.")
@click.option("--agent", default="http", metavar="NAME", help="Who is asking, for its loadout and the record.")
@_role_option
@_project_option
@click.option("--show-token", is_flag=True, help="Print the bearer token that is kept in the keyring, and exit.")
@click.option("--new-token", is_flag=True, help="Replace that token first.")
@json_option
def serve_command(
    port: int, agent: str, role: str, project: Path | None, show_token: bool, new_token: bool, as_json: bool
) -> None:
    """Serve the MCP tools over HTTP, to this machine only. With no keyring, it prints a token for this run."""
    from memtui.deliver import http_server, tools

    kept = http_server.kept_token(renew=new_token)
    if show_token:
        if kept is None:
            raise MemtuiError("There is no keyring to keep a token in. `memtui serve` prints one for each run.")
        say_json({"token": kept}) if as_json else say(kept)
        return
    token, folder = kept or http_server.new_token(), project or Path.cwd()
    with (
        profile_for(folder),
        closing(tools.Toolbox(folder, AGENTS.get(agent, agent), "http", role)) as toolbox,
        http_server.ToolServer(toolbox, port, token) as server,
    ):
        if as_json:
            say_json({"url": server.url, "token": None if kept else token})
        else:
            tell(f"Serving {folder} at {server.url}/v3/tools/list and /v3/tools/call. Ctrl+C stops it.")
            for_now = f"There is no keyring, so this bearer token is for this run only: {token}"
            tell("`memtui serve --show-token` prints the bearer token." if kept else for_now)
        server.serve_forever()
