import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.codegraph.facts import Facts
from memtui.codegraph.languages import Language
from memtui.codegraph.parse.extract import extract
from memtui.codegraph.parse.manifests import read_manifest
from memtui.codegraph.resolve.edges import Resolver
from memtui.codegraph.resolve.sources import Sources
from memtui.store.code.records import EdgeKind

PROJECTS = {
    "javascript": {
        "lib/layer.js": """
            module.exports = Layer;
            function Layer() { this.check(); }
            Layer.prototype.check = function () {};
        """,
        "lib/tools.js": "exports.wrap = function () {};\nexports.twice = () => exports.wrap();",
        "lib/api.mjs": "const api = { get() {}, put: () => api.get() };\nexport default api;",
        "app.js": """
            import api from './lib/api.mjs';
            const Layer = require('./lib/layer');
            const { wrap } = require('./lib/tools');
            function start() { const layer = new Layer(); layer.check(); wrap(); api.put(); }
            function shadowed(wrap) { wrap(); [].get(); }
            it('starts', () => { start(); });
        """,
    },
    "typescript": {
        "tsconfig.json": '{ // paths\n "compilerOptions": { "paths": { "@/*": ["./src/*"], }, } }',
        "src/store.ts": """
            export interface Store { save(): void }
            export class Disk implements Store { save() {} }
            export default function open(): Promise<Disk> { return load(); }
            export function each(visit: (disk: Disk) => void) {}
        """,
        "src/index.ts": "export * from './store.js';\nexport { default as connect } from './store';",
        "src/cart.ts": """
            import { connect, each, Disk, Store } from '@/index';
            class Cart {
              constructor(private store: Store) {}
              close = () => this.store.save();
            }
            async function awaited() { (await connect()).save(); }
            function listed(disks: Disk[]) { disks.forEach(disk => disk.save()); }
            function visited() { each((disk) => disk.save()); }
            function bounded<T extends Store>(store: T) { store.save(); }
        """,
    },
    "tsx": {
        "Button.tsx": "export const Button = ({ label }: Props) => <button>{label}</button>;",
        "Page.tsx": "import * as ui from './Button';\nexport default function Page() { return <p><ui.Button /></p>; }",
    },
    "go": {
        "go.mod": "module example.com/shop\n",
        "store/disk.go": """
            package store
            type Saver interface { Save() }
            type Disk struct{}
            func Open() (*Disk, error) { return &Disk{}, nil }
        """,
        "store/save.go": "package store\nfunc (d *Disk) Save() { flush() }\nfunc flush() {}",
        "main.go": """
            package main
            import ("fmt"; "example.com/shop/store")
            type Cart struct { *store.Disk; others []store.Saver }
            func Println() {}
            func opened() { disk, _ := store.Open(); disk.Save(); fmt.Println() }
            func (c Cart) embedded() { c.Save() }
            func (c Cart) ranged() { for _, other := range c.others { other.Save() } }
        """,
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "my-shop"\n',
        "src/lib.rs": "pub mod store;\nmod cart;\npub use store::Disk;\nmacro_rules! note { () => {} }",
        "src/store/mod.rs": """
            pub trait Save { fn save(&self); }
            pub struct Disk;
            impl Disk { pub fn open() -> Result<Self, Error> { note!(); Ok(Disk) } }
            impl Save for Disk { fn save(&self) {} }
        """,
        "src/cart.rs": """
            use crate::store::{self, Save};
            fn opened() -> Result<(), Error> { let disk = store::Disk::open()?; disk.save(); Ok(()) }
            fn boxed(all: Vec<Box<dyn Save>>) { for one in all.iter() { one.save(); } }
            fn bounded<T: Save>(one: Option<T>) { match one { Some(it) => it.save(), None => {} } }
            mod tests { use super::*; fn opens() { assert!(opened().is_ok()); } }
        """,
        "tests/disk.rs": "use my_shop::Disk;\nfn outside() { Disk::open(); }",
    },
    "java": {
        "src/shop/store/Disk.java": """
            package shop.store;
            public class Disk {
                public static Disk open() { return new Disk(); }
                public void save() {}
            }
        """,
        "src/shop/Base.java": "package shop;\nclass Base { void log() {} }",
        "src/shop/Cart.java": """
            package shop;
            import shop.store.*;
            import static shop.store.Disk.open;
            class Cart extends Base {
                private List<Disk> disks;
                void inherited(String log) { log(); }
                void opened() { var disk = open(); disk.save(); }
                void listed() { disks.forEach(disk -> disk.save()); }
            }
        """,
    },
    "c": {
        "include/list.h": "#define EMPTY(l) (!size(l))\nint size(void *l);\nchar *name(void);",
        "list.c": "static void grow(void) {}\nint size(void *l) { grow(); }\nchar *name(void) { return 0; }",
        "main.c": """
            #include "list.h"
            int main(void) { size(0); name(); EMPTY(0); grow(); }
            void pointed(int (*size)(void *)) { size(0); }
        """,
    },
}
CALLS = {
    "javascript": "Layer > Layer.check, twice > wrap, api.put > api.get, start > Layer, start > Layer.check,"
    " start > wrap, start > api.put, starts > start",
    "typescript": "Cart.close > Store.save, awaited > open, awaited > Disk.save, listed > Disk.save, visited > each,"
    " visited > Disk.save, bounded > Store.save",
    "tsx": "Page > Button",
    "go": "Disk.Save > flush, opened > Open, opened > Disk.Save, Cart.embedded > Disk.Save, Cart.ranged > Saver.Save",
    "rust": "Disk.open > note, opened > Disk.open, opened > Disk.save, boxed > Save.save, bounded > Save.save,"
    " tests.opens > opened, outside > Disk.open",
    "java": "Disk.open > Disk, Cart.inherited > Base.log, Cart.opened > Disk.open, Cart.opened > Disk.save,"
    " Cart.listed > Disk.save",
    "c": "size > grow, main > size, main > name, main > EMPTY",
}
PYTHON = "from . import a\n@b\nclass A(B['C']):\n  def f(self, x: 'A' = 1) -> D: return [y.g(z[0]) for y in x]\n"
SAMPLES = [(path, text) for files in PROJECTS.values() for path, text in files.items()] + [("a.py", PYTHON)]
SUFFIXES = {"py": "python", "js": "javascript", "ts": "typescript", "tsx": "tsx", "go": "go", "rs": "rust"}
SUFFIXES |= {"java": "java", "c": "c"}


@pytest.mark.parametrize("language", PROJECTS)
def test_each_language_has_exactly_its_true_calls(repo, language):
    repo.write(PROJECTS[language])
    assert repo.edges() == set(CALLS[language].split(", "))


@pytest.mark.parametrize(
    ("language", "inherits"),
    [("typescript", "Disk > Store"), ("go", "Cart > Disk"), ("rust", "Disk > Save"), ("java", "Cart > Base")],
)
def test_implementing_embedding_and_extending_are_inheritance(repo, language, inherits):
    repo.write(PROJECTS[language])
    assert repo.edges(EdgeKind.INHERITS) == {inherits}


def test_java_overloads_are_told_apart_by_their_arguments_or_not_at_all(repo):
    repo.write(
        {
            "A.java": """
                class A {
                    void put(String text) {}
                    void put(A other) {}
                    void put(int a, int b) {}
                    void use() { put("a");
                        put(this);
                        put(x, y);
                        put(unknown); }
                }
            """
        }
    )
    assert [(call["line"], call["target_line"]) for call in repo.json("calls")] == [(5, 2), (6, 3), (7, 4)]


def test_a_workspace_package_is_imported_by_its_name(repo):
    repo.write(
        {
            "packages/money/package.json": '{"name": "@shop/money", "main": "dist/index.js"}',
            "packages/money/src/index.ts": "export function toCents() {}",
            "apps/web/page.ts": "import { toCents } from '@shop/money';\nfunction render() { toCents(); }",
        }
    )
    assert repo.edges() == {"render > toCents"}


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(data=st.data())
def test_half_written_code_is_read_and_resolved_without_an_error(suffix, data):
    text = data.draw(st.sampled_from([text for path, text in SAMPLES if path.endswith(f".{suffix}")]))
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        noise = data.draw(st.text("(){}[]<>.,:;=*\"' \né", max_size=2))
        text = text[:start] + noise + text[start + data.draw(st.integers(0, 12)) :]
    facts = extract(path := f"a.{suffix}", Language(SUFFIXES[suffix]), text.encode())
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=Facts)
    edges = Resolver(Sources({path: facts.provides}, {path: facts.language}, lambda _: stored)).resolve(path).edges
    assert all(edge.target.symbol < len(facts.symbols) and edge.line <= text.count("\n") + 1 for edge in edges)


@given(
    st.sampled_from(["Makefile", "justfile", "package.json", "tsconfig.json", "Cargo.toml", "go.mod"]),
    st.text('ab:=\n\t{}[]",/* ') | st.sampled_from(['{"scripts": 1, "name": []}', "[]", "package = 1"]),
)
def test_any_manifest_is_read_or_called_invalid(name, text):
    try:
        facts = read_manifest(name, text)
    except ValueError:
        return
    assert all(symbol.line <= text.count("\n") + 1 for symbol in facts.symbols)
