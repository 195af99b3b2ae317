"""Errors whose message is written for the user: one sentence, with the remedy."""

import errno

_REMEDIES = {
    errno.ENOSPC: "Free some space",
    errno.EDQUOT: "Free some space",
    errno.EACCES: "Give your user access to it",
    errno.EPERM: "Give your user access to it",
    errno.EROFS: "Mount its disk for writing",
    errno.EISDIR: "Move that folder out of the way",
    errno.EEXIST: "Move the file that stands where a folder is needed",
    errno.ENOTDIR: "Move the file that stands where a folder is needed",
    errno.ENOENT: "Check the path",
    errno.ELOOP: "Remove the link that points to itself",
    errno.ENAMETOOLONG: "Use a shorter name",
    errno.EMFILE: "Raise the limit on open files",
}


class MemtuiError(Exception):
    """The command line and the app show this as it is, without a traceback."""


def remedy_for(error: OSError) -> str:
    """What to do about it, as a sentence without its full stop."""
    return _REMEDIES.get(error.errno or 0, "Check the disk and the path")


def explain_os_error(error: OSError) -> str:
    where = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{where}. {remedy_for(error)}, and try again."
