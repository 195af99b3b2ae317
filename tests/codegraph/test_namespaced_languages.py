"""C++, C#, Kotlin, PHP and Ruby."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.codegraph import index, lookup
from memtui.codegraph.facts import Facts
from memtui.codegraph.languages import language_of
from memtui.codegraph.parse.extract import extract
from memtui.codegraph.resolve.edges import Resolver
from memtui.codegraph.resolve.sources import Sources
from memtui.store.code.records import EdgeKind

# In each project `Disk` implements `Saver`, `checkout` saves through `Saver`, and `opened` builds a `Disk`.
PROJECTS = {
    "cpp": {
        "include/disk.h": """
            namespace shop {
            class SHOP_EXPORT Saver {
             public:
              virtual void save(int copies = 1) = 0;
            };
            namespace store {
            class Disk : public Saver {
             public:
              Disk(int size);
              static std::unique_ptr<Disk> open();
              void save(int copies) override;
              void reset() {}
             private:
              void flush() EXCLUSIVE_LOCKS_REQUIRED(mutex_);
              Disk* next_ GUARDED_BY(mutex_);
            };
            }
            }
        """,
        "src/disk.cc": """
            #include "disk.h"
            namespace shop::store {
            static void log() {}
            Disk::Disk(int size) {}
            std::unique_ptr<Disk> Disk::open() { return std::make_unique<Disk>(1); }
            void Disk::save(int copies) { next_->flush(); }
            void Disk::flush() { log(); }
            }
        """,
        "src/cart.cpp": """
            using namespace shop;
            void checkout(Saver& saver) { saver.save(); }
            void opened() { auto disk = store::Disk::open(); disk->save(2); disk.reset(); store::log(); }
            void listed(std::vector<store::Disk*> all) { for (auto* disk : all) disk->reset(); }
            TEST(Cart, Builds) { store::Disk disk(1); }
        """,
    },
    "csharp": {
        "Store/Disk.cs": """
            namespace Shop.Store;
            public interface Saver { void save(); }
            public partial class Disk : Saver {
                public Disk(int size) {}
                public static Disk open() => new Disk(1);
                public void save() { flush(); }
            }
        """,
        "Store/Disk.Io.cs": """
            namespace Shop.Store {
                partial class Disk { void flush() {} }
                public static class Extras { public static void twice(this Saver saver, int pause = 0) {} }
            }
        """,
        "Usings.cs": "global using Shop.Store;",
        "Cart.cs": """
            namespace Shop;
            class Cart {
                Disk Disk { get; }
                List<Disk> disks = new();
                void checkout(Saver saver) { saver?.save(); }
                void opened() { var disk = Store.Disk.open(); disk.twice(); }
                void listed() { disks.Where(disk => disk.save()); }
                void owned() { Disk.save(); Disk other = new(2); }
                void foreign(string text) { text.twice(); }
            }
        """,
    },
    "kotlin": {
        "store/Disk.kt": """
            package shop.store
            interface Saver {
                fun save(copies: Int = 1)
            }
            class Disk(val size: Int) : Saver {
                override fun save(copies: Int) { flush() }
                fun flush() {}
                companion object {
                    fun open() = Disk(1)
                }
            }
            fun Saver.twice(then: (Disk) -> Unit) { save() }
        """,
        "Cart.kt": """
            package shop
            import shop.store.*
            import shop.store.Disk as Drive
            class Cart(private val disks: List<Drive>) {
                val first: Drive
                    get() = Drive.open()
                fun checkout(saver: Saver?) { saver?.save() }
                fun opened() { val disk = Drive.open(); disk.twice { it.flush() } }
                fun listed() { disks.forEach { it.save() } }
                fun applied() { first.apply { flush() } }
                fun foreign(text: String) { text.flush() }
            }
        """,
    },
    "php": {
        "src/Store/Disk.php": r"""
            <?php
            namespace Shop\Store;
            interface Saver { function save(); }
            trait Flushes { function flush() { log(); } }
            class Disk implements Saver {
                use Flushes;
                function __construct(int $size) {}
                static function open(): static { return new Disk(1); }
                function save() { $this->flush(); }
            }
            function log() {}
        """,
        "src/Cart.php": r"""
            <?php
            namespace Shop;
            use Shop\Store\{Disk as Drive, Saver};
            use Other\Disk;
            class Cart {
                function __construct(private ?Saver $save) {}
                function checkout() { $this->save?->save(); }
                function opened() { $disk = Drive::open(); $disk->save(); self::named(); }
                static function named() { Store\log(); log(); }
                function foreign(Disk $disk) { $disk->save(); }
            }
        """,
    },
    "ruby": {
        "lib/shop/disk.rb": """
            module Shop
              class Saver
                def checkout
                  save
                end
                def save; end
              end
              module Flushes
                def flush; end
              end
              class Disk < Saver
                include Flushes
                def initialize(size); end
                def self.open
                  new(1)
                end
                def open; end
                def save
                  super
                  flush
                end
              end
            end
        """,
        "lib/shop/cart.rb": """
            require_relative "disk"
            class Shop::Cart
              attr_reader :disk
              def opened
                @disk = Shop::Disk.open
              end
              def stored(opened)
                disk.open
                opened.save
              end
            end
        """,
        "lib/patch.rb": "class Shop::Cart\n  def patched = stored(1)\nend",
    },
}
CALLS = {
    "cpp": "Disk.open > Disk, Disk.save > Disk.flush, Disk.flush > log, checkout > Saver.save, opened > Disk.open,"
    " opened > Disk.save, listed > Disk.reset, Cart.Builds > Disk",
    "csharp": "Disk.open > Disk, Disk.save > Disk.flush, Cart.checkout > Saver.save, Cart.opened > Disk.open,"
    " Cart.opened > Extras.twice, Cart.listed > Disk.save, Cart.owned > Disk.save, Cart.owned > Disk",
    "kotlin": "Disk.save > Disk.flush, Disk.open > Disk, twice > Saver.save, Cart.first > Disk.open,"
    " Cart.checkout > Saver.save, Cart.opened > Disk.open, Cart.opened > twice, Cart.opened > Disk.flush,"
    " Cart.listed > Disk.save, Cart.applied > Disk.flush",
    "php": "Flushes.flush > log, Disk.open > Disk, Disk.save > Flushes.flush, Cart.checkout > Saver.save,"
    " Cart.opened > Disk.open, Cart.opened > Disk.save, Cart.opened > Cart.named, Cart.named > log",
    "ruby": "Shop.Saver.checkout > Shop.Saver.save, Shop.Disk.open > Shop.Disk, Shop.Disk.save > Shop.Saver.save,"
    " Shop.Disk.save > Shop.Flushes.flush, Shop.Cart.opened > Shop.Disk.open, Shop.Cart.stored > Shop.Cart.disk,"
    " Shop.Cart.stored > Shop.Disk.open, Shop.Cart.patched > Shop.Cart.stored",
}


def reached(repo, name):
    return {step["name"].rpartition(".")[2] for step in repo.json("impact", name)["reached"]}


@pytest.mark.parametrize("language", PROJECTS)
def test_each_language_has_exactly_its_true_calls_and_impact_passes_through_its_interfaces(repo, language):
    repo.write(PROJECTS[language])
    assert repo.json("skipped") == []
    assert repo.edges() == set(CALLS[language].split(", "))
    assert "checkout" in reached(repo, "flush")


@pytest.mark.parametrize(
    ("language", "constructor"),
    [("cpp", "disk.cc:4"), ("csharp", "Disk.Disk"), ("php", "Disk::__construct"), ("ruby", "Disk#initialize")],
)
def test_a_constructor_reaches_whoever_builds_its_class(repo, language, constructor):
    repo.write(PROJECTS[language])
    assert "opened" in reached(repo, constructor)


@pytest.mark.parametrize(
    ("language", "name"),
    [("cpp", "shop::store::Disk::flush"), ("csharp", "Shop.Store.Disk"), ("php", r"\Shop\Store\Disk::open")],
)
def test_a_symbol_is_found_by_its_namespace(repo, language, name):
    repo.write(PROJECTS[language])
    assert lookup.symbols_named(repo.store, repo.id, name)
    assert not lookup.symbols_named(repo.store, repo.id, name.replace("tore", "ky"))


def test_a_cpp_call_goes_to_the_definition_and_a_change_of_the_header_reaches_it(repo):
    repo.write(PROJECTS["cpp"] | {"plain.h": "int class_count(void);"})
    assert {call["target_file"] for call in repo.json("calls") if call["name"] == "flush"} == {"src/disk.cc"}
    assert "opened" in reached(repo, "disk.h:flush")
    assert repo.json("map")["languages"] == {"cpp": 3, "c": 1}


def test_a_ruby_class_method_is_not_the_instance_method_of_the_same_name(repo):
    repo.write(PROJECTS["ruby"])
    lines = {call["source"]: call["target_line"] for call in repo.json("calls") if call["name"] == "open"}
    assert lines == {"Shop.Cart.opened": 14, "Shop.Cart.stored": 17}
    assert "lib/shop/cart.rb:9" in repo.json("impact", "Disk.save")["incomplete"]


def test_a_ruby_callback_is_used_by_its_class(repo):
    repo.write({"a.rb": "class Orders\n  before_action :log_in\n  def log_in; end\nend"})
    assert repo.edges(EdgeKind.USES) == {"Orders > Orders.log_in"}


def test_overloads_are_told_apart_by_count_defaults_and_types_or_else_all_may_be_called(repo):
    source = """
        class A {
            void Put(string text) {}
            void Put(A other, int times = 1) {}
            void Put(int a, int b, int c, params int[] rest) {}
            void Use() { Put("a");
                Put(this);
                Put(x, y, z);
                Put(unknown); }
        }
    """
    repo.write({"A.cs": source})
    assert [(call["line"], call["target_line"]) for call in repo.json("calls")] == [(5, 2), (6, 3), (7, 4)]
    assert {edge.target.line for edge in repo.store.code.symbols.edges(repo.id, [EdgeKind.MAY_CALL])} == {2, 3}


def test_a_new_file_resolves_its_users_again_but_not_its_whole_namespace(repo):
    repo.write({"A.cs": "namespace Shop; class A { void F() { Store.B.G(); } }"})
    repo.write({"B.cs": "namespace Shop.Store; class B { static void G() {} }"})
    assert repo.edges() == {"A.F > B.G"}
    assert repo.write({"C.cs": "namespace Shop.Store; class C {}"}).resolved == 1
    repo.write({"B.cs": None, "C.cs": None})
    assert repo.edges() == set()


def test_an_index_from_before_a_language_was_supported_gains_its_unchanged_files(repo, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(index, "VERSION", index.VERSION - 1)
        earlier.setattr(index, "language_of", lambda _: "")
        repo.write(PROJECTS["ruby"])
    assert repo.edges() == set()
    repo.index()
    assert repo.edges() == set(CALLS["ruby"].split(", "))


@pytest.mark.parametrize("language", PROJECTS)
@given(data=st.data())
def test_half_written_code_is_read_and_resolved_without_an_error(language, data):
    path, text = data.draw(st.sampled_from(list(PROJECTS[language].items())))
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        noise = data.draw(st.text("(){}[]<>.,:;=*$?\"' \né", max_size=2))
        text = text[:start] + noise + text[start + data.draw(st.integers(0, 12)) :]
    facts = extract(path, language_of(path), text.encode())
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=Facts)
    edges = Resolver(Sources({path: facts.provides}, {path: facts.language}, lambda _: stored)).resolve(path).edges
    assert all(edge.target.symbol < len(facts.symbols) and edge.line <= text.count("\n") + 1 for edge in edges)
