"""The build back end of a stand-in for llama-cpp-python, which compiles in minutes. It "compiles" four files."""

import os
import sys
import time
import zipfile
from pathlib import Path

NAME = Path("NAME").read_text()


def prepare_metadata_for_build_wheel(folder, config_settings=None):
    info = Path(folder, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(Path("PKG-INFO").read_text())
    return info.name


def build_wheel(folder, config_settings=None, metadata_directory=None):
    objects = Path(os.environ["SKBUILD_BUILD_DIR"])
    objects.mkdir(exist_ok=True)
    left = [name for name in "abcd" if not (objects / name).exists()]
    for number, name in enumerate(left, 1):
        while name == "c" and Path.home().joinpath("hold").exists():
            time.sleep(0.05)
        if name == "c" and "FAIL_WITH" in os.environ:
            sys.exit(os.environ["FAIL_WITH"])
        (objects / name).touch()
        with Path.home().joinpath("compiled").open("a") as compiled:
            compiled.write(name)
        print(f"[{number}/{len(left)}] Building CXX object {name}", flush=True)
    with zipfile.ZipFile(Path(folder, f"{NAME}-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("llama_cpp/__init__.py", "")
        wheel.write("PKG-INFO", f"{NAME}.dist-info/METADATA")
        wheel.writestr(f"{NAME}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{NAME}.dist-info/RECORD", "")
    return Path(wheel.filename).name
