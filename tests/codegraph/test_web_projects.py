import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.codegraph.languages import Language
from memtui.codegraph.parse.components import as_script

MONEY = "export function toCents() {}\nexport function label() {}\nexport function round() {}"
VUE = """
    <template>
      <!-- {{ round() }} <script> -->
      <p v-for="(item, n) in items" :title="label(item)" @click="count++; save()">
        {{ 1 +* }}
      </p>
    </template>
    <script setup lang="ts" generic="T extends Array<string>">
    import { toCents, label, round } from './money'
    const items = toCents()
    function save() {}
    </script>
    <style>.a { color: round(1) }</style>
"""
SVELTE = """
    <script>
      import { toCents, label, round } from '$lib/money';
      import Cart from './Cart.svelte';
    </script>
    {#each toCents() as { id }, n (id)}
      <Cart title="a {label({ id })}" use:round />
    {/each}
"""


def calls(repo):
    return {(call["source"], call["line"], call["target"]) for call in repo.json("calls")}


def test_a_vue_component_calls_from_its_script_and_its_template(repo):
    repo.write({"money.ts": MONEY, "Cart.vue": VUE})
    assert calls(repo) == {("Cart", 3, "label"), ("Cart", 3, "save"), ("items", 9, "toCents")}
    assert repo.json("skipped") == []


def test_impact_passes_through_a_component_to_the_pages_that_show_it(repo):
    page = "<script>import CartView from './Cart.vue'</script>\n<template><cart-view /></template>"
    repo.write({"money.ts": MONEY, "Cart.vue": VUE, "Page.vue": page})
    assert repo.json("impact", "toCents")["reached"][-1]["name"] == "Page"
    assert repo.run("callers", "Cart") == "Page.vue:2  Page calls Cart (Cart.vue:1)\n"


def test_the_methods_of_a_vue_options_object_belong_to_its_component(repo):
    script = "import { label } from './money'\nexport default { methods: { title() { return label() } } }"
    repo.write({"money.ts": MONEY, "Old.vue": f"<script>\n{script}\n</script>"})
    assert "title" in repo.run("callers", "label")
    assert "Old uses title" in repo.run("callers", "title")


def test_a_svelte_component_calls_from_its_markup_through_the_lib_alias(repo):
    kit = '{"devDependencies": {"@sveltejs/kit": "2"}}'
    repo.write({"package.json": kit, "src/lib/money.js": MONEY, "src/Page.svelte": SVELTE, "src/Cart.svelte": "<p/>"})
    assert calls(repo) == {("Page", 5, "toCents"), ("Page", 6, "label"), ("Page", 6, "Cart")}
    assert "Page uses round" in repo.run("callers", "round")


@given(
    st.sampled_from([Language.VUE, Language.SVELTE]),
    st.lists(
        st.sampled_from(["<script>", "</script>", "<!--", "-->", "{{", "}}", "{", "}", "\n", ' :a="', '"', "<A", "b"])
    ),
)
def test_any_markup_keeps_its_number_of_lines(language, parts):
    source = "".join(parts)
    assert as_script(language, source)[1].count("\n") == source.count("\n")


@pytest.mark.parametrize(
    ("manifest", "name"),
    [
        ({"exports": "./src/lib/money.ts"}, "@shop/core"),
        ({"exports": {"import": "./dist/lib/money.mjs"}}, "@shop/core"),
        ({"exports": {"./cash": {"types": "./dist/types/lib/money.d.ts"}}}, "@shop/core/cash"),
        ({"exports": {"./*": "./src/*.ts", "./tools/*": ["./src/lib/*.ts"], "./x": None}}, "@shop/core/tools/money"),
        ({"main": "build/lib/money.js"}, "@shop/core"),
    ],
)
def test_a_workspace_package_is_entered_through_its_exports(repo, manifest, name):
    repo.write(
        {
            "packages/core/package.json": json.dumps({"name": "@shop/core", **manifest}),
            "packages/core/src/lib/money.ts": MONEY,
            "packages/core/src/index.ts": "",
            "apps/web/page.ts": f"import {{ toCents }} from '{name}';\nfunction render() {{ toCents(); }}",
        }
    )
    assert repo.edges() == {"render > toCents"}


def test_a_packages_own_imports_hold_only_inside_it(repo):
    use = "import { toCents } from '#money';\nfunction %s() { toCents(); }"
    manifest = '{"imports": {"#money": "./cash.ts"}}'
    repo.write({"a/package.json": manifest, "a/cash.ts": MONEY, "a/x.ts": use % "inside", "b/x.ts": use % "outside"})
    assert repo.edges() == {"inside > toCents"}


def options(extends=(), **compiler_options):
    return json.dumps({"extends": extends, "compilerOptions": compiler_options})


@pytest.mark.parametrize(
    "configs",
    [
        {
            "tools/tsconfig.paths.json": options(paths={"~/*": ["../app/src/*"]}),
            "app/tsconfig.json": options("../tools/tsconfig.paths"),
        },
        {
            "tools/base.json": options(paths={"~/*": ["*"]}),
            "app/tsconfig.json": options("../tools/base.json", baseUrl="src"),
        },
        {
            "tools/base.json": options(baseUrl="../app"),
            "app/tsconfig.json": options("../tools/base.json", paths={"~/*": ["src/*"]}),
        },
        {
            "tools/typescript-config/package.json": '{"name": "@shop/ts"}',
            "tools/typescript-config/web.json": options(paths={"~/*": ["${configDir}/src/*"]}),
            "tools/base.json": options("../app/tsconfig.json", paths={"~/*": ["wrong/*"]}),
            "tools/wrong/money.ts": MONEY,
            "app/tsconfig.json": options(["../tools/base.json", "@shop/ts/web.json", "@tsconfig/strictest"]),
        },
    ],
)
def test_aliases_are_inherited_through_extends(repo, configs):
    repo.write({"app/src/money.ts": MONEY, "app/page.ts": "import { toCents } from '~/money';\ntoCents();"})
    assert repo.json("calls") == []
    repo.write(configs)
    assert [call["target_file"] for call in repo.json("calls")] == ["app/src/money.ts"]
