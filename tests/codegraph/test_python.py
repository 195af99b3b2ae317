import pytest

from memtui.store.code.records import EdgeKind

ITEMS = """
    class Item:
        def price(self): ...
        def append(self): ...

    class Gift:
        def price(self): ...
"""


def test_calls_follow_imports_aliases_and_re_exports(repo):
    repo.write(
        {
            "src/shop/__init__.py": "from .money import round_cents as rounded\nfrom .tax import *",
            "src/shop/money.py": "def round_cents(): ...",
            "src/shop/tax.py": "def vat(): ...",
            "src/shop/web/page.py": "from .. import money\ndef relative(): money.round_cents()",
            "tests/test_all.py": """
                import shop.money
                from shop import rounded, vat
                def dotted(): shop.money.round_cents()
                def renamed(): rounded()
                def starred(): vat()
            """,
        }
    )
    assert repo.edges() == {"relative > round_cents", "dotted > round_cents", "renamed > round_cents", "starred > vat"}


@pytest.mark.parametrize(
    "body",
    [
        "def f(item: Item): item.price()",
        "def f(item: 'Optional[Item]'): item.price()",
        "def f(item: Item | None = None): item.price()",
        "def f(items: list[Item]): [item.price() for item in items]",
        "def f(items: Dict[str, Item]): items.get('a').price()",
        "def f(items: dict[str, Item]):\n  for _, item in items.items(): item.price()",
        "def f(items: Sequence[Item]):\n  for n, item in enumerate(items): item.price()",
        "def f(pair: tuple[Gift, Item]):\n  gift, item = pair\n  item.price()",
        "def f(thing):\n  if isinstance(thing, Item): thing.price()",
        "def f(thing): cast('Item', thing).price()",
        "def f(gift: Gift, item: Item):\n  thing = gift\n  thing = item\n  thing.price()",
        "def f(item: Item):\n  item = unknown(item)\n  item.price()",
        "def f(make: Callable[[], Item]): make().price()",
        "Stock = Union[Item, None]\ndef f(item: Stock): item.price()",
        "async def get() -> Item: ...\nasync def f(): (await get()).price()",
        "def get(): return Item()\ndef f(): get().price()",
        "@contextmanager\ndef held() -> Iterator[Item]: ...\ndef f():\n  with held() as item: item.price()",
        "class A:\n  def __init__(self, item: Item): self.item = item\ndef f(a: A): a.item.price()",
        "class A:\n  @property\n  def item(self) -> Item: ...\n  @item.setter\n  def item(self, v): ...\n"
        "def f(a: A): a.item.price()",
        "class A:\n  @classmethod\n  def make(cls): return cls()\nclass B(A, Item): ...\ndef f(): B.make().price()",
    ],
)
def test_a_method_is_found_from_what_is_known_of_its_object(repo, body):
    repo.write({"items.py": ITEMS, "use.py": f"from items import *\n{body}"})
    assert {edge for edge in repo.edges() if edge.endswith(".price")} == {"f > Item.price"}


@pytest.mark.parametrize(
    "body",
    [
        "def f(thing): thing.price()",
        "def f(things: list): things.append(1)",
        "def f(thing: Item | Gift): thing.price()",
        "def f(thing: Item | list): thing.append()",
        "def f(Item): Item()",
        "def f(item: Item): (lambda item: item.price())(1)",
        "def f(thing):\n  if isinstance(thing, Item): pass\n  thing.price()",
        "class A:\n  def price(self): ...\n  @staticmethod\n  def f(thing): thing.price()",
        "class A:\n  def price(self): ...\n  def f(self): price()",
    ],
)
def test_an_unknown_or_doubtful_target_draws_no_edge(repo, body):
    repo.write({"items.py": ITEMS, "use.py": f"from items import *\n{body}"})
    assert repo.edges() == set()


def test_self_and_super_follow_the_bases_in_pythons_order(repo):
    repo.write(
        {
            "shapes.py": """
                class Base:
                    def save(self): ...
                class Left(Base): ...
                class Right(Base):
                    def save(self): super().save()
                class Both(Left, Right):
                    def close(self): self.save()
            """
        }
    )
    assert repo.edges() == {"Right.save > Base.save", "Both.close > Right.save"}
    assert repo.edges(EdgeKind.OVERRIDES) == {"Right.save > Base.save"}
    assert repo.edges(EdgeKind.INHERITS) == {"Left > Base", "Right > Base", "Both > Left", "Both > Right"}


def test_a_call_names_its_own_line_and_the_line_of_the_implementation(repo):
    text = "class A:\n  @overload\n  def f(self): ...\n  @cache\n  def f(self): ...\n(A()\n  .f())\n"
    repo.write({"a.py": text})
    calls = [(call["name"], call["line"], call["target_line"]) for call in repo.json("calls")]
    assert calls == [("A", 6, 1), ("f", 7, 5)]


def test_a_call_through_a_variable_reaches_both_it_and_what_it_holds(repo):
    repo.write({"a.py": "def translate(): ...\nshort = translate\ndef greet(): short()"})
    assert repo.edges() == {"greet > translate"}
    assert "greet > short" in repo.edges(EdgeKind.USES)


def test_cycles_of_imports_bases_and_values_end(repo):
    repo.write(
        {
            "a.py": "from b import *\nfrom b import B, x\nclass A(B): ...\ndef f(): return f()\nx.y(f().z(), A().w())",
            "b.py": "from a import *\nfrom a import A, x\nclass B(A): ...\nmissing()",
        }
    )
    assert repo.edges() == {"f > f", "a.py > f", "a.py > A"}


def test_a_module_named_like_the_standard_librarys_is_not_taken_for_it(repo):
    repo.write({"tools/json.py": "def loads(): ...", "tools/use.py": "import json\njson.loads()"})
    assert repo.edges() == set()
