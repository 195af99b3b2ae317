import pytest

from memtui.config import Settings, load_settings
from memtui.errors import MemtuiError

CLEAN = '[watch]\nfolders = ["~/журналы"]\nexclude_agents = ["codex"]\n\n[pack]\nbudget = 900\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\n\t").encode(),
        f"# mine\n{CLEAN}".rstrip().encode(),
        CLEAN.replace('"', "'").encode(),
    ],
)
def test_settings_read_the_same_however_they_were_saved(world, saved):
    world.settings("")
    (world.data / "settings.toml").write_bytes(saved)
    settings = load_settings()
    assert (settings.watch.folders, settings.watch.exclude_agents) == (("~/журналы",), ("codex",))
    assert settings.pack.budget == 900


def test_no_file_and_an_empty_one_both_give_the_defaults(world):
    assert load_settings() == Settings()
    world.settings("\n")
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[pack]\nbudgte = 900", "budgte"), ("[pack]\nbudget = 3", "pack.budget"), ("\n[pack\n", "line 2")],
)
def test_a_mistake_is_named_with_its_file(world, text, cause):
    world.settings(text)
    with pytest.raises(MemtuiError, match=rf"settings\.toml is not valid.*{cause}"):
        load_settings()
