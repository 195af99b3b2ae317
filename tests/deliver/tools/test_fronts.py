import json
import os
import subprocess
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection

import keyring
import pytest
from keyring.backends import fail
from mcp import Client, StdioServerParameters

from memtui.deliver import http_server, tools
from memtui.review import review
from tests.support.world import MEMTUI

SEARCH = json.dumps({"name": "search", "arguments": {"query": "pnpm"}})


def client(cwd, *arguments, mode="auto", **variables):
    command, *rest = [*MEMTUI, "mcp", *arguments]
    return Client(StdioServerParameters(command=command, args=rest, cwd=cwd, env=os.environ | variables), mode=mode)


def request(url, path, body=None, **headers):
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())


@pytest.fixture
def rule(store, project_id):
    return review.add(store, project_id, "Use pnpm, never npm.")


@pytest.fixture
def server(agent, rule):
    with http_server.ToolServer(agent.toolbox, 0, "sesame") as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


async def test_the_official_client_lists_and_calls_the_tools(models, shop, store, project_id, rule):
    async with client(shop, "--agent", "cursor") as agent:
        listed = (await agent.list_tools()).tools
        wrong = await agent.call_tool("search", {})
        found = await agent.call_tool("search", {"query": "which package manager, yarn or pnpm?"})
    assert [tool.name for tool in listed] == [tool["name"] for tool in tools.listing()]
    assert [tool.name for tool in listed if not tool.annotations.read_only_hint] == ["propose_memory"]
    assert (wrong.is_error, found.is_error) == (True, False)
    assert rule.text in found.content[0].text
    assert [delivery.agent for delivery in store.deliveries.recent(project_id, 9)] == ["cursor"]


async def test_claude_codes_project_outranks_the_working_folder(world, shop, rule):
    async with client(world.project("blog"), CLAUDE_PROJECT_DIR=str(shop)) as agent:
        assert rule.text in (await agent.call_tool("get_context", {})).content[0].text


def exchange(cwd, *messages, **variables):
    """Send everything at once, and return the server's lines."""
    lines = [each if isinstance(each, str) else json.dumps({"jsonrpc": "2.0", **each}) for each in messages]
    env = os.environ | variables
    printed = subprocess.check_output([*MEMTUI, "mcp"], input="\n".join(lines), cwd=cwd, env=env, text=True)
    return list(map(json.loads, printed.splitlines()))


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
async def test_the_official_client_is_served_in_both_generations_of_the_protocol(shop, rule, mode):
    async with client(shop, mode=mode) as agent:
        assert len((await agent.list_tools()).tools) == len(tools.listing())
        assert rule.text in (await agent.call_tool("get_context", {})).content[0].text


def test_the_folder_that_the_editor_has_open_is_served(world, shop, rule):
    hello = {"id": 1, "method": "initialize", "params": {"capabilities": {"roots": {}}}}
    call = {"id": 2, "method": "tools/call", "params": {"name": "get_context", "arguments": {"task": None}}}
    roots = {"id": "memtui-roots", "result": {"roots": [{"uri": shop.as_uri()}]}}
    _, asked, answer = exchange(world.home, hello, call, roots, MEMTUI_PROJECT="${workspaceFolder}")
    assert (asked["method"], asked["id"]) == ("roots/list", roots["id"])
    assert rule.text in answer["result"]["content"][0]["text"]
    assert rule.text in str(exchange(world.home, call, MEMTUI_PROJECT=str(shop)))


def test_a_late_reply_about_the_folder_of_before_is_not_taken_for_the_new_one(world, shop, rule):
    hello = {"id": 1, "method": "initialize", "params": {"capabilities": {"roots": {}}}}
    call = {"id": 2, "method": "tools/call", "params": {"name": "get_context", "arguments": {}}}
    late, current = (
        {"id": "memtui-roots", "result": {"roots": [{"uri": folder.as_uri()}]}}
        for folder in (world.project("blog"), shop)
    )
    *_, answer = exchange(world.home, hello, late, {"method": "notifications/roots/list_changed"}, call, current)
    assert rule.text in answer["result"]["content"][0]["text"]


def test_a_bad_message_gets_an_error_and_the_server_goes_on(shop):
    bad = ["{oops", "[1]", {"id": 1, "method": "nope"}, {"id": 2, "method": "ping", "params": [1]}]
    *errors, pong = exchange(shop, *bad, {"method": "notifications/initialized"}, {"id": 3, "method": "ping"})
    assert [each["error"]["code"] for each in errors] == [-32700, -32600, -32601, -32602]
    assert pong["result"] == {}


def test_the_cached_list_of_tools_is_the_real_one_and_memory_off_lists_none(shop, rule):
    listing = {"id": 1, "method": "tools/list"}
    assert [exchange(shop, listing)[0]["result"]["tools"] for _ in range(2)] == [tools.listing()] * 2
    assert exchange(shop, listing, MEMTUI_OFF="1")[0]["result"]["tools"] == []


def test_listing_the_tools_loads_no_model_and_opens_no_store(world):
    script = "import sys, memtui.deliver.tools as tools; tools.listing(); print('llama_cpp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
    assert not world.data.exists()


def test_schemas_are_plain_enough_for_every_agent():
    shapes = [shape for tool in tools.listing() for shape in tool["inputSchema"]["properties"].values()]
    assert {shape["type"] for shape in shapes} == {"string", "integer", "boolean"}


def test_http_offers_the_same_tools_on_loopback(server, rule):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert request(server.url, "/v3/tools/list", Authorization="Bearer sesame") == (200, {"tools": tools.listing()})
    status, result = request(server.url, "/v3/tools/call", SEARCH, Authorization="Bearer sesame")
    assert (status, result["isError"]) == (200, False)
    assert rule.text in result["content"][0]["text"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/v3/tools/list", None, {"Authorization": ""}, 401),
        ("/v3/tools/call", SEARCH, {"Authorization": "Bearer sésame"}, 401),
        ("/v3/tools/call", SEARCH, {"Origin": "https://example.com"}, 403),
        ("/v3/tools/call", SEARCH, {"Host": "example.com"}, 403),
        ("/v3/tools/call", "{", {}, 400),
        ("/v3/tools/call", "", {"Content-Length": "999999"}, 413),
        ("/v3/tools/call", None, {}, 404),
    ],
)
def test_http_refuses_with_a_sentence(server, path, body, headers, status):
    got, answer = request(server.url, path, body, **{"Authorization": "Bearer sesame"} | headers)
    assert (got, list(answer)) == (status, ["error"])


def test_a_taken_port_is_explained(world, shop, server):
    assert "--port" in world.error("serve", "--port", server.server_address[1], cwd=shop)


def test_the_token_stays_in_the_keyring_until_it_is_renewed(world):
    token = world.run("serve", "--show-token").strip()
    assert keyring.get_password("memtui", "serve") == token == world.json("serve", "--show-token")["token"]
    assert world.run("serve", "--show-token", "--new-token").strip() != token


def test_with_no_keyring_the_token_is_for_one_run(world, shop, rule):
    keyring.set_keyring(fail.Keyring())
    assert "no keyring" in world.error("serve", "--show-token")
    with subprocess.Popen([*MEMTUI, "serve", "--port", "0", "--json"], cwd=shop, stdout=subprocess.PIPE) as process:
        try:
            run = json.loads(process.stdout.readline())
            _, result = request(run["url"], "/v3/tools/call", SEARCH, Authorization=f"Bearer {run['token']}")
        finally:
            process.terminate()
    assert rule.text in result["content"][0]["text"]
    assert not world.stored(run["token"])
