"""`memtui demo`: the app on model-written sample logs, in a home that is thrown away."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import click

from memtui.cli.app import open_app
from memtui.cli.demo.samples import write_samples
from memtui.core import locations

# All else is dropped, so that no variable can point an agent's reader at real logs.
_KEPT = (
    "PATH",
    "TERM",
    "COLOR",
    "NO_COLOR",
    "LANG",
    "LC_",
    "TZ",
    "EDITOR",
    "VISUAL",
    "DISPLAY",
    "WAYLAND_",
    "SSH_",
    "TMUX",
)
_KEPT_FOR_DOWNLOADS = ("HF_HUB_", "HF_ENDPOINT", "SSL_", "HTTP", "ALL_PROXY", "NO_PROXY", "REQUESTS_CA", "LD_", "DYLD_")


@click.command("demo")
def demo_command() -> None:
    """Try the app on sample logs, in a throwaway store."""
    with demo_home():
        open_app(is_demo=True)


@contextmanager
def demo_home() -> Iterator[Path]:
    """Within it, the home folder is a sample one and the working folder its project. Only the models are shared."""
    outer, models = dict(os.environ), locations.models()
    with tempfile.TemporaryDirectory(prefix="memtui-") as name:
        home = Path(name).resolve()
        os.environ.clear()
        os.environ.update(
            {key: value for key, value in outer.items() if key.upper().startswith(_KEPT + _KEPT_FOR_DOWNLOADS)}
        )
        os.environ.update(HOME=str(home), MEMTUI_HOME=str(home / "memtui"), MEMTUI_MODELS=models)
        try:
            with chdir(project := write_samples(home)):
                yield project
        finally:
            os.environ.clear()
            os.environ.update(outer)
