"""What a tool does, and where its arguments name files, whatever each agent calls them."""

import re

SHELL, EDIT, READ, SEARCH, PLAN = "shell", "edit", "read", "search", "plan"

PATH_ARGUMENTS = (
    "file_path", "filePath", "notebook_path", "path", "file", "absolute_path", "target_file", "targetFile",
    "relativeWorkspacePath", "dir_path", "paths", "file_paths", "files",
)  # fmt: skip
PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$"

# In lower case, and with nothing between the words.
_NAMES = {
    SHELL: "bash shell shellcommand execcommand localshell exec terminal powershell runshellcommand runterminal"
    " runterminalcmd runterminalcommand runinterminal runcommand runcommands executecommand",
    EDIT: "edit multiedit write notebookedit applypatch patch editor editfile writefile writetofile replace"
    " replaceinfile create createfile delete deletefile strreplace strreplaceeditor searchreplace replacestring"
    " multireplacestring replacestringinfile insertedit insert editnotebook applydiff editfileinternal",
    READ: "read view viewimage readfile readfiles readmanyfiles",
    SEARCH: "grep glob ls list listdir listdirectory listfiles find findfiles findtextinfiles search searchfiles"
    " searchfile filesearch searchcontent searchfilecontent grepsearch globfilesearch codebasesearch searchcodebase"
    " semanticsearch rg ripgreprawsearch listcodedefinitionnames",
    PLAN: "todowrite writetodos todo updatetodo updateplan exitplanmode createplan managetodolist",
}


def kind_of(tool: str) -> str:
    """One of the kinds above, or "" for any other tool."""
    name = re.sub(r"^(?:copilot|vscode)_|_v\d$|[_-]", "", tool.lower())
    return next((kind for kind, names in _NAMES.items() if name in names.split()), "")
