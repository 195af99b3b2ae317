"""What real C++, C#, Kotlin, PHP and Ruby projects do, beyond plain classes and calls."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.codegraph.languages import Language
from memtui.codegraph.parse import repairs
from memtui.store.code.records import EdgeKind

# In each, `A.f` calls `A.g`, after something that at least one grammar rejects.
AWKWARD = {
    "conditional.cc": """
        class A {
          A(int n) :
        #ifndef NDEBUG
            most_(n),
        #endif
            left_(n) {}
          void f() { printf("%" PRIu64 " rows", g()); }
          int g() { return 0; }
          int left_[2] GUARDED_BY(mutex_);
        };
    """,
    "Conditional.cs": """
        interface A {
            void f()
        #if MODERN
            { g(); }
        #else
            ;
        #endif
            void g();
        }
    """,
    "Modern.cs": """
        sealed class A(int size) {
            List<int> none = [];
            void f() { int[] some = [size, g()]; }
            int g() => 0;
        }
    """,
    "Formatted.kt": """
        class B {
          class Inner
          private constructor(
            internal val size: Int,
          )
        }
        class A
        @Inject
        constructor(val size: Int) {
          fun f() = g()
          fun g() = 1
        }
    """,
}


@pytest.mark.parametrize("name", AWKWARD)
def test_valid_code_that_a_grammar_rejects_is_indexed_whole(repo, name):
    repo.write({name: AWKWARD[name]})
    assert repo.edges() == {"A.f > A.g"}
    assert not repo.store.code.incomplete_files(repo.id)


def test_a_file_is_listed_as_partly_indexed_if_a_branch_with_a_call_was_dropped():
    source = b"void f() {\n#if A\n  if (a()) {\n#else\n  if (b()) {\n#endif\n  }\n}\n"
    tree = repairs.parse(Language.C, source)
    assert not tree.root.has_error
    assert not tree.is_whole


PIECES = ["#if A", "#else", "#endif", "#define B \\", "class A", "private constructor(", "x = [", "]", "{", "}", "f();"]


@pytest.mark.parametrize("language", [Language.CPP, Language.CSHARP, Language.KOTLIN])
@given(lines=st.lists(st.sampled_from(PIECES), max_size=12))
def test_a_repair_keeps_every_line_number(language, lines):
    source = "\n".join([*lines, "last"]).encode()
    assert repairs.parse(language, source).source.split(b"\n")[len(lines) :] == [b"last"]


def test_a_cpp_name_means_the_class_in_the_header_and_not_a_namesake_or_a_template_parameter(repo):
    repo.write(
        {
            "include/order.h": "namespace db { class Order { public: void less(); }; }",
            "db/order_test.cc": "namespace db { struct Order { void less() {} }; }",
            "db/sort.cc": """
                namespace db {
                void sort(Order* order) { order->less(); }
                template <class Order> void any(Order* order) { order->less(); }
                }
            """,
        }
    )
    calls = repo.store.code.symbols.edges(repo.id, [EdgeKind.CALLS])
    assert [(call.source.name, call.target.path) for call in calls] == [("sort", "include/order.h")]


def test_a_cpp_method_with_a_definition_for_each_platform_has_callers_in_both(repo):
    repo.write(
        {
            "env.h": "namespace test {\n#define CHECK(x) x\n}\nclass Env { public: static void open(); };",
            "posix.cc": "void Env::open() {}",
            "windows.cc": "void Env::open() {}",
            "main.cc": "int main() { CHECK(Env::open()); }",
        }
    )
    calls = repo.store.code.symbols.edges(repo.id, [EdgeKind.MAY_CALL])
    assert {call.target.path for call in calls} == {"posix.cc", "windows.cc"}
    assert repo.edges() == {"main > CHECK"}


def test_a_csharp_lambda_has_the_parameter_types_of_its_delegate(repo):
    source = """
        class Log { public void Write() {} }
        class A {
            void With(int times, Action<int, Log> then) {}
            void Map(Func<Log, int> then) {}
            void One() { With(1, (n, log) => log.Write()); }
            void Two() { Map(log => log.Write()); }
        }
    """
    repo.write({"A.cs": source})
    assert repo.edges() == {"A.One > A.With", "A.One > Log.Write", "A.Two > A.Map", "A.Two > Log.Write"}


def test_java_and_kotlin_reach_each_others_properties(repo):
    repo.write(
        {
            "Cart.kt": "package shop\nclass Cart {\n  val total = 1\n}\nfun show(till: Till) = till.cart\n",
            "Till.java": """
                package shop;
                class Till { private Cart cart; Cart getCart() { return cart; } int sum() { return cart.getTotal(); } }
            """,
        }
    )
    assert {"Till.sum > Cart.total", "show > Till.getCart"} <= repo.edges(EdgeKind.USES)


def test_php_doc_comments_give_the_types_of_arrays_and_untyped_values(repo):
    source = """
        <?php
        interface Handler { function handle(); }
        class Logger {
            /** @var list<Handler> */
            private array $handlers;
            function log() { foreach ($this->handlers as $key => $handler) { $handler->handle(); } }
            /**
             * @param string $name
             * @param Handler[] $others
             */
            function first($name, array $others) { $others[0]->handle(); }
            function named($name) { $name->handle(); }
            /** @return Handler|null */
            function top() {}
            function last() { $this->top()->handle(); }
        }
    """
    repo.write({"Logger.php": source})
    callers = {edge.partition(" > ")[0] for edge in repo.edges() if edge.endswith("Handler.handle")}
    assert callers == {"Logger.log", "Logger.first", "Logger.last"}


def test_a_ruby_module_that_one_block_includes_is_not_mixed_into_the_whole_class(repo):
    source = """
        module Helpers
          def status; end
        end
        class PageTest
          describe("helpers") { include Helpers }
          def test_page = status
        end
    """
    repo.write({"page_test.rb": source})
    assert repo.edges() == set()


def test_ruby_calls_a_method_by_a_bare_name_with_punctuation_or_by_an_alias(repo):
    source = """
        class Cart
          def pay
            save! if valid?
            store
          end
          def save!; end
          def valid?; end
          alias store save!
          alias_method :ok?, :valid?
        end
    """
    repo.write({"cart.rb": source})
    calls = {"Cart.pay > Cart.save!", "Cart.pay > Cart.valid?", "Cart.pay > Cart.store", "Cart.store > Cart.save!"}
    assert repo.edges() == calls
    assert "Cart.ok? > Cart.valid?" in repo.edges(EdgeKind.USES)


def test_a_cpp_declaration_that_looks_like_a_prototype_calls_its_argument(repo):
    repo.write({"a.cc": "int Items() { return 0; }\nvoid f() { Cart cart(Items()); }"})
    assert repo.edges() == {"f > Items"}


def test_a_kotlin_property_is_reached_through_its_interface(repo):
    source = """
        interface Named {
            val title: String
        }
        class Book : Named {
            override val title = "a"
        }
        fun show(item: Named) = item.title
    """
    repo.write({"Book.kt": source})
    assert [step["name"] for step in repo.json("impact", "Book.title")["reached"]] == ["show"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("A.cs", "class A : IDisposable { void Close() {}\nvoid f(IDisposable d, Socket s) { d.Close(); s.Close(); }}"),
        ("a.go", "package a; type A int; func (A) Close() {}\nfunc f(c io.Closer, s os.File) { c.Close(); s.Close() }"),
    ],
)
def test_a_call_through_a_librarys_interface_is_pointed_out(repo, name, source):
    repo.write({name: source})
    warning = repo.json("impact", "A.Close")["incomplete"]
    assert f"1 call of something named `Close` could not be resolved: {name}:2" in warning
