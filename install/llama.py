"""Installs llama-cpp-python into the Python that runs this, so that a build can be watched and resumed.

pip alone compiles in a temporary folder, which an interruption throws away. Here the source and the object files stay
in `runtime.BUILD_FOLDER` until the build succeeds, and the app reads its progress from there.
"""

import argparse
import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path

from memtui.inference import runtime
from memtui.inference.runtime import Build

PACKAGE = "llama_cpp_python"
CONSTRAINTS = Path(__file__).resolve().parent.parent / "constraints.txt"
CMAKE_INCLUDE = Path(__file__).resolve().with_name("llama.cmake")
LOG = runtime.BUILD_FOLDER / "build.log"

# The share of the progress bar that each step ends at.
DOWNLOADED, COMPILED = 5, 98

NINJA_PROGRESS = re.compile(r"\s*\[(\d+)/(\d+)\] ")
MAKE_PROGRESS = re.compile(r"\s*\[ *(\d+)%\] ")
CAUSES = {
    r"No space left on device|Disk quota exceeded": "the disk is full. Free 1 GB",
    r"No CMAKE_(C|CXX)_COMPILER could be found|CMAKE_(C|CXX)_COMPILER not set|Could not find (the )?compiler": (
        "there is no C++ compiler. Install one (`sudo apt install build-essential`, or `xcode-select --install`)"
    ),
    r"Killed signal terminated program|out of memory|virtual memory exhausted": (
        "the compiler ran out of memory. Set CMAKE_BUILD_PARALLEL_LEVEL=1"
    ),
    r"No matching distribution found|ReadTimeoutError|ProtocolError": (
        "pip could not download it. Check your connection and pip's settings"
    ),
}

# For any other cause, the most telling first: the compiler's, CMake's, pip's. pip also calls a mere warning an error.
ERRORS = (r".*: (?:fatal )?error: .*", r"CMake Error.*\n.*", r"ERROR: (?!pip's dependency resolver).*")


class Builder:
    """Use it only while holding the lock."""

    def __init__(self, version: str, previous: Build) -> None:
        self._requirement = f"{PACKAGE}=={version}"
        self._folder = runtime.BUILD_FOLDER / f"{PACKAGE}-{version}"
        self._build = Build(percent=previous.percent)
        self.report()

    def run(self) -> None:
        LOG.write_text("")
        try:
            self._install()
        except (subprocess.CalledProcessError, OSError) as error:
            problem = explain(f"{LOG.read_text(errors='replace')}\n{error}")
            with suppress(OSError):  # on a full disk, the app says "interrupted"
                self._save(replace(self._build, problem=problem))
            sys.exit(problem)
        runtime.BUILD_STATE.unlink()
        for folder in runtime.BUILD_FOLDER.glob(f"{PACKAGE}-*"):
            shutil.rmtree(folder)

    def report(self, step: str = "", percent: int = 0) -> None:
        before = self._build
        self._save(Build(step or before.step, max(percent, before.percent)))
        print_progress(before, self._build)

    def _install(self) -> None:
        source, wheels = self._folder / "source", self._folder / "wheels"
        if not source.exists():
            self.report("Downloading")
            self._download(source, wheels)
        if source.exists():
            self.report("Compiling", DOWNLOADED)
            # Each attempt has its own CMAKE_ARGS and build tools. Object files do not depend on this cache.
            (self._folder / "objects/CMakeCache.txt").unlink(missing_ok=True)
            self._pip("wheel", "--verbose", "--no-deps", "--wheel-dir", wheels, source)
        self.report("Installing", COMPILED)
        self._pip("install", "--constraint", CONSTRAINTS, *wheels.glob("*.whl"))

    def _download(self, source: Path, wheels: Path) -> None:
        """Fills `wheels` if pip's index has a prebuilt wheel, and `source` otherwise."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._pip("download", "--no-deps", "--dest", wheels, self._requirement)
        for archive in wheels.glob("*.tar.gz"):
            unpacked = self._folder / "unpacked"
            unpacked.mkdir()
            subprocess.run(["tar", "-xzf", archive, "-C", unpacked, "--strip-components=1"], check=True)
            archive.unlink()
            unpacked.rename(source)  # last, so that a source folder is always a whole one

    def _pip(self, *arguments: str | Path) -> None:
        environment = os.environ | {
            "SKBUILD_BUILD_DIR": str(self._folder / "objects"),
            "SKBUILD_CMAKE_DEFINE": f"LLAVA_BUILD=OFF;CMAKE_PROJECT_llama.cpp_INCLUDE={CMAKE_INCLUDE}",
            "PYTHONUNBUFFERED": "1",
            "NINJA_STATUS": "[%f/%t] ",
        }
        command = [sys.executable, "-m", "pip", "--no-input", *arguments]
        start = self._build.percent  # a resumed build counts only the files that are left
        with (
            LOG.open("a", buffering=1, encoding="utf-8") as log,
            subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, process_group=0
            ) as pip,
        ):
            try:
                assert pip.stdout
                for output in pip.stdout:
                    line = output.decode(errors="replace")
                    log.write(line)
                    if share := share_compiled(line):
                        self.report(percent=start + int(share * (COMPILED - start)))
            except BaseException:
                os.killpg(pip.pid, signal.SIGTERM)  # the compilers too, or they would run on
                raise
        if pip.returncode:
            raise subprocess.CalledProcessError(pip.returncode, "pip")

    def _save(self, build: Build) -> None:
        self._build = build
        draft = runtime.BUILD_STATE.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(build)))
        draft.replace(runtime.BUILD_STATE)


def share_compiled(line: str) -> float:
    """From 0 to 1, or 0 for a line that does not tell."""
    if match := NINJA_PROGRESS.match(line):
        return min(1, int(match[1]) / max(1, int(match[2])))
    if match := MAKE_PROGRESS.match(line):
        return min(1, int(match[1]) / 100)
    return 0


def explain(log: str) -> str:
    for pattern, cause in CAUSES.items():
        if re.search(pattern, log):
            return f"llama.cpp could not be built: {cause}, then run `make run` again."
    errors = [error for pattern in ERRORS for error in re.findall(pattern, log)]
    error = " ".join((errors[0] if errors else log.strip().splitlines()[-1]).split())
    return f"llama.cpp could not be built: {error[-160:].rstrip('.')}. See {LOG}, then run `make run` again."


def print_progress(before: Build, now: Build) -> None:
    if (before.step, before.percent // 10) != (now.step, now.percent // 10):
        print(f"{now.step} llama.cpp: {now.percent}%", flush=True)


def pinned_version() -> str:
    return CONSTRAINTS.read_text().partition(f"{PACKAGE}==")[2].split()[0]


def is_installed(version: str) -> bool:
    try:
        return metadata.version(PACKAGE) == version
    except metadata.PackageNotFoundError:
        return False


def wait_for_other_build() -> None:
    seen = Build()
    while (build := runtime.unfinished_build()) and not build.problem:
        print_progress(seen, build)
        seen = build
        time.sleep(1)


def go_to_background() -> None:
    """Returns only in a child, which keeps the lock and outlives the terminal."""
    if os.fork():
        os._exit(0)
    os.setsid()
    os.nice(15)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--background", action="store_true", help="return at once, and build at low priority")
    in_background, version = parser.parse_args().background, pinned_version()
    if not in_background:
        wait_for_other_build()
    previous = runtime.unfinished_build()
    if (previous and not previous.problem) or is_installed(version):
        return
    runtime.BUILD_FOLDER.mkdir(exist_ok=True)
    with runtime.BUILD_LOCK.open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if is_installed(version):  # by a build that began at the same moment
            return
        builder = Builder(version, previous or Build())
        if in_background:
            go_to_background()
        else:
            print("llama.cpp is compiled once, in a few minutes.", flush=True)
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        builder.run()


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command again: the build carries on where it stopped.")
