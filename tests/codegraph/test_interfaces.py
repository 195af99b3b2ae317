import pytest

from memtui.store.code.records import EdgeKind

GO = {
    "go.mod": "module shop\n",
    "api/api.go": """
        package api
        type ID = string
        type Item struct{}
        type Saver interface { Save(ctx Context, id ID, items ...Item) (int, error) }
        type Store interface { Saver; Close() }
        type sealed interface { seal() }
        func Checkout(s Saver) { s.Save(nil, "") }
        func Shut(s Store) { defer s.Close() }
        func Later(s Saver) { queue(s.Save) }
        func Seal(s sealed) { s.seal() }
    """,
    "disk/disk.go": "package disk\ntype Disk struct{}\ntype Closer struct{}\nfunc (Closer) Close() {}",
    "disk/save.go": """
        package disk
        import "shop/api"
        func (d *Disk) Save(_ Context, key string, all ...api.Item) (n int, err error) { return write() }
        func (d *Disk) seal() {}
        func write() (int, error) { return 0, nil }
    """,
    "other/other.go": """
        package other
        type Draft struct{}
        func (Draft) Save() {}
        type Door struct{}
        func (Door) Close() {}
    """,
}


def reached(repo, name):
    return {step["name"] for step in repo.json("impact", name)["reached"] if step["kind"] != "module"}


def test_a_go_method_is_reached_through_every_interface_that_its_type_satisfies(repo):
    repo.write(GO)
    assert reached(repo, "write") == {"Disk.Save", "Checkout", "Later"}
    assert "Checkout  api/api.go:7  (through Saver.Save)" in repo.run("impact", "Disk.Save")
    assert "Checkout calls Saver.Save" in repo.run("callers", "Disk.Save")
    assert "Disk.Save implements Saver.Save" in repo.run("callers", "Saver.Save")
    assert "Disk implements Saver" in repo.run("callers", "Saver")


@pytest.mark.parametrize("method", ["Draft.Save", "Door.Close", "Disk.seal"])
def test_another_signature_a_missing_method_or_another_packages_private_one_does_not_satisfy(repo, method):
    repo.write(GO)
    assert reached(repo, method) == set()


def test_an_embedded_types_method_counts_for_as_long_as_the_outer_type_exists(repo):
    repo.write(GO)
    assert reached(repo, "Closer.Close") == set()
    repo.write({"main.go": 'package main\nimport "shop/disk"\ntype Both struct { *disk.Disk; disk.Closer }'})
    assert reached(repo, "Closer.Close") == {"Shut"}
    repo.write({"disk/disk.go": "\n\n" + GO["disk/disk.go"]})
    assert reached(repo, "Closer.Close") == {"Shut"}
    repo.write({"main.go": "package main"})
    assert reached(repo, "Closer.Close") == set()


def test_an_interface_that_is_added_or_changed_later_is_matched_again(repo):
    repo.write({"a.go": "package a\ntype Disk struct{}\nfunc (Disk) Save(n int) {}"})
    repo.write({"b.go": "package a\ntype Saver[T any] interface { Save(T) }"})
    assert repo.edges(EdgeKind.IMPLEMENTS) == {"Disk > Saver", "Disk.Save > Saver.Save"}
    repo.write({"b.go": "package a\ntype Saver interface { Save(string) }"})
    assert repo.edges(EdgeKind.IMPLEMENTS) == set()


def test_a_wrapper_with_the_same_method_name_is_reached(repo):
    repo.write(
        {
            "a.go": """
            package a
            type Saver interface { Save() }
            type Disk struct{}
            type Logged struct { inner Saver }
            func (Disk) Save() {}
            func (l Logged) Save() { l.inner.Save() }
            func direct(l Logged) { l.Save() }
        """
        }
    )
    assert reached(repo, "Disk.Save") == {"Logged.Save", "direct"}


TYPESCRIPT = "interface Saver { save(): void; label?: string }\nfunction checkout(s: Saver) { s.save() }\n"
JAVA = "interface Saver { void save(); }\nclass Shop { void checkout(Saver s) { s.save(); } }\n"
RUST = "trait Saver { fn save(&self); }\nfn checkout(s: &dyn Saver) { s.save() }\n"
PYTHON = "class Saver(Protocol):\n  def save(self): ...\ndef checkout(s: Saver): s.save()\n"


@pytest.mark.parametrize(
    ("path", "interface", "implementation"),
    [
        ("a.ts", TYPESCRIPT, "class Disk implements Saver { save() {} }"),
        ("a.ts", TYPESCRIPT, "class Disk { save() {} }"),
        ("a.ts", TYPESCRIPT, "const disk: Saver = { save() {} }"),
        ("a.ts", TYPESCRIPT, "const disk = { save: () => 1 } satisfies Saver"),
        ("a.ts", TYPESCRIPT, "function open(): Saver { return { save() {} } }"),
        ("a.ts", TYPESCRIPT.replace("save(): void", "save: () => void"), "class Disk implements Saver { save() {} }"),
        ("A.java", JAVA, "class Base { public void save() {} } class Disk extends Base implements Saver {}"),
        ("A.java", JAVA, "class Disk { Saver s = new Saver() { public void save() {} }; }"),
        ("a.rs", RUST, "impl Saver for Disk { fn save(&self) {} } struct Disk;"),
        ("a.rs", RUST, "impl Saver for Vec<u8> { fn save(&self) {} }"),
        ("a.rs", RUST, "impl<T: Clone> Saver for T { fn save(&self) {} }"),
        ("a.py", PYTHON, "class Disk:\n  def save(self): ..."),
    ],
)
def test_the_caller_of_an_interface_is_reached_from_each_kind_of_implementation(repo, path, interface, implementation):
    repo.write({path: interface + implementation})
    last = [symbol for symbol in repo.json("outline", path) if symbol["name"].endswith("save")][-1]
    assert last["line"] > interface.count("\n")
    assert any(name.endswith("checkout") for name in reached(repo, f"{path}:{last['name']}"))


def test_a_constructor_is_reached_by_building_a_subclass(repo):
    repo.write({"a.py": "class Base:\n  def __init__(self): ...\nclass Sub(Base): ...\ndef build(): Sub()"})
    assert reached(repo, "Base.__init__") == {"build"}


def test_a_call_with_several_possible_targets_is_in_the_impact_of_each_but_is_not_a_resolved_call(repo):
    repo.write({"a_unix.go": "func open() {}", "a_windows.go": "func open() {}", "b.go": "func start() { open() }"})
    assert "start may call open" in repo.run("callers", "a_windows.go:open")
    assert reached(repo, "a_unix.go:open") == {"start"}
    assert repo.json("calls") == []
