import codecs
import json
import shlex
import shutil
import subprocess
import tomllib

import pytest
from ruamel.yaml import YAML

from memtui.deliver.connect.agents import AGENTS

CLAUDE = """{
\t// mine
\t"model": "opus",
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{"matcher": "Bash", "hooks": [{"type": "command", "command": "guard.sh"}]} // keep first
\t\t],
\t\t"SessionStart": []
\t}
}
"""
HERMES = "model:   big  # mine\nhooks: {}\nmcp_servers:\n    db:\n        args:\n        - a\n\n# end\n"
USERS_FILES = {
    "claude": {".claude/settings.json": CLAUDE, ".claude.json": '{"numStartups":4,"mcpServers":{"db":{"env":{}}}}'},
    "codex": {".codex/config.toml": '# mine\nmodel = "o3"\n\n[mcp_servers.db]\ncommand = "db"  # local\n'},
    "cursor": {".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {}\n}\n'},
    "gemini": {".gemini/settings.json": '{\n    "theme": "Dracula" /* dark */\n}'},
    "copilot": {".copilot/mcp-config.json": '{"mcpServers": {}}\n'},
    "opencode": {".config/opencode/opencode.jsonc": '{\n  "theme": "dark", // mine\n}\n'},
    "hermes": {".hermes/config.yaml": HERMES},
    "openclaw": {".openclaw/openclaw.json": "{\n  agents: {name: 'Claw', port: 0x10},\n  mcp: {},\n}\n"},
    "codebuddy": {".codebuddy/mcp.json": '{\n  "mcpServers": {}\n}\n'},
}  # fmt: skip
SAVED_AS = {
    "plain": str.encode,
    "bom-crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


def everything(home):
    return {str(path.relative_to(home)): path.is_file() and path.read_bytes() for path in home.rglob("*")}


def write(home, texts, save=str.encode):
    for name, text in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(save(text))


@pytest.mark.parametrize("saved_as", [None, *SAVED_AS])
@pytest.mark.parametrize("name", [agent.name for agent in AGENTS])
def test_disconnecting_leaves_the_home_folder_exactly_as_it_was(world, name, saved_as):
    if saved_as:
        write(world.home, USERS_FILES[name], SAVED_AS[saved_as])
    before = everything(world.home)
    assert world.json("connect", name, "--yes")["changes"]
    assert not world.json("connect", name, "--yes")["changes"]
    assert [row["agent"] for row in world.json("connect") if row["connected"]] == [name]
    world.run("disconnect", name, "--yes")
    assert everything(world.home) == before


@pytest.mark.parametrize("name", USERS_FILES)
def test_what_the_user_changed_since_survives_disconnecting(world, name):
    def comment(path):
        return "# later\n" if path.endswith((".toml", ".yaml")) else "\n// later\n"

    write(world.home, USERS_FILES[name])
    world.run("connect", name, "--yes")
    write(world.home, {path: (world.home / path).read_text() + comment(path) for path in USERS_FILES[name]})
    world.run("disconnect", name, "--yes")
    for path, text in USERS_FILES[name].items():
        assert (world.home / path).read_text() == text + comment(path)


def test_a_hook_that_the_user_put_beside_ours_stays_even_without_the_receipt(world):
    world.run("connect", "claude", "--yes")
    path = world.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    path.write_text(json.dumps(settings))
    shutil.rmtree(world.data / "connections")
    world.run("disconnect", "claude", "--yes")
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}


def test_each_file_is_valid_in_its_own_format_with_timeouts_in_its_own_unit(world):
    for agent in AGENTS:
        world.run("connect", agent.name, "--yes")
    files = {str(path.relative_to(world.home)): json.loads(path.read_text()) for path in world.home.rglob("*.json")}
    assert files[".gemini/settings.json"]["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 5000
    assert files[".codex/hooks.json"]["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] == 5
    assert files[".cursor/hooks.json"]["version"] == 1
    server = tomllib.loads((world.home / ".codex/config.toml").read_text())["mcp_servers"]["memtui"]
    assert (server["args"][-3:], server["env"]["MEMTUI_HOME"]) == (["mcp", "--agent", "codex"], str(world.data))
    hooks = YAML().load(world.home / ".hermes/config.yaml")["hooks"]
    assert "hermes" in shlex.split(hooks["pre_llm_call"][0]["command"])


def test_the_command_that_was_written_reaches_this_store_from_a_bare_shell(world, shop, monkeypatch):
    monkeypatch.setenv("MEMTUI_HOME", str(world.root / "it's $my data"))
    world.run("add", "Use pnpm, never npm.", cwd=shop)
    world.run("connect", "claude", "--yes")
    hook = json.loads((world.home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(shop)})
    assert "pnpm" in subprocess.check_output(
        hook["command"], shell=True, env={"HOME": str(world.home)}, input=event, text=True
    )


@pytest.mark.parametrize(
    ("name", "path", "text", "cause"),
    [
        ("claude", ".claude.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("claude", ".claude.json", "[]", "settings by name"),
        ("claude", ".claude.json", "[" * 5000, "too deeply"),
        ("claude", ".claude/settings.json", '{"hooks": true}', "“hooks” is not"),
        ("claude", ".claude/settings.json", '{"hooks": {"PreToolUse": {}}}', "not a list"),
        ("codex", ".codex/config.toml", "model = ", "Invalid value"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "cannot edit safely"),
        ("hermes", ".hermes/config.yaml", "a: [\nb: }", "not valid YAML"),
        ("hermes", ".hermes/config.yaml", "a: &x {b: 1}\nhooks: *x\n", "cannot edit safely"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_edited_safely_stops_all_changes(world, name, path, text, cause):
    write(world.home, {path: text})
    before = everything(world.home)
    assert cause in world.error("connect", name, "--yes")
    assert everything(world.home) == before


def test_it_shows_the_diff_and_asks_first_then_asks_about_raw_history(world, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "+++" not in (shown := world.run("connect", "claude", "--dry-run"))
    assert "~/.claude/settings.json (new)" in shown
    assert "Nothing was changed" in world.error("connect", "claude", stdin="n\n")
    assert "--yes" in world.error("connect", "claude", stdin="")
    assert not everything(world.home)
    assert "raw history" in world.attempt("connect", "claude", stdin="y\ny\n").stderr
    world.run("connect", "claude", "--yes")
    assert world.json("connect")[0] == {"agent": "claude", "found": True, "connected": True, "hot": True}
    world.run("connect", "claude", "--no-hot")
    assert not world.json("connect")[0]["hot"]


def test_a_secret_in_the_settings_is_neither_shown_nor_copied(world):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    write(world.home, {".gemini/settings.json": f'{{"hooks": {{"Stop": []}}, "key": "{token}"}}'})
    assert token not in world.run("connect", "gemini", "--yes")
    assert not world.stored(token[4:20])


def test_settings_kept_in_a_dotfiles_folder_stay_linked(world):
    write(world.home, {"dotfiles/gemini.json": "{}\n"})
    (world.home / ".gemini").mkdir()
    (world.home / ".gemini/settings.json").symlink_to(world.home / "dotfiles/gemini.json")
    world.run("connect", "gemini", "--yes")
    assert "memtui" in (world.home / "dotfiles/gemini.json").read_text()


def test_an_unknown_agent_gets_the_list(world):
    assert "claude, codex" in world.error("connect", "clippy")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_opencode_plugin_gives_the_pack_and_holds_a_call_back_once(world, shop):
    world.run("add", "Use pnpm, never npm.", cwd=shop)
    world.run("connect", "opencode", "--yes")
    script = (
        (world.home / ".config/opencode/plugins/memtui.js").read_text()
        + """
        const hooks = await Memtui({ directory: process.cwd() }), system = [], session = { sessionID: "s" }
        await hooks["chat.message"](session, { parts: [{ type: "text", text: "hello" }] })
        await hooks["experimental.chat.system.transform"](session, { system })
        const call = () => hooks["tool.execute.before"]({ tool: "bash", ...session }, { args: { command: "npm ci" } })
        console.log(JSON.stringify([system[0], await call().catch(String), (await call()) ?? "ran"]))
    """
    )
    pack, first, second = json.loads(subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=shop))
    assert ("pnpm" in pack, "pnpm" in first, second) == (True, True, "ran")
