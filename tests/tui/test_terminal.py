import os
import pty
import select
import signal
import termios
from contextlib import contextmanager, suppress

from tests.support.world import MEMTUI, wait_until


@contextmanager
def on_a_terminal(*command):
    """Yields the process id, the terminal, and a function that waits for a text to be drawn."""
    pid, terminal = pty.fork()
    if not pid:
        os.execvp(command[0], command)
    termios.tcsetwinsize(terminal, (24, 80))

    def shown(text):
        drawn = bytearray()

        def is_there():
            while select.select([terminal], [], [], 0)[0]:
                drawn.extend(os.read(terminal, 65536))
            return text in drawn

        wait_until(is_there)

    try:
        yield pid, terminal, shown
    finally:
        with suppress(OSError):
            os.kill(pid, signal.SIGHUP)


def test_the_app_ends_with_its_terminal_even_if_the_hangup_is_ignored():
    with on_a_terminal("sh", "-c", "trap '' HUP; exec \"$@\"", "sh", *MEMTUI) as (pid, terminal, shown):
        shown(b"Inbox")
        os.close(terminal)
        try:
            wait_until(lambda: os.waitpid(pid, os.WNOHANG)[0])
        except AssertionError:
            os.kill(pid, signal.SIGKILL)
            raise


def test_ctrl_z_gives_the_shell_back_and_fg_the_app():
    with on_a_terminal("bash", "--norc", "--noprofile", "-i") as (_, terminal, shown):
        for keys, answer in ((f"{' '.join(MEMTUI)}\n", b"Inbox"), ("\x1a", b"Stopped"), ("fg\n", b"Inbox")):
            os.write(terminal, keys.encode())
            shown(answer)
