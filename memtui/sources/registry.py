"""The agents that memtui reads. A file from elsewhere goes to the first reader that recognises it."""

from memtui.sources import (
    aider,
    claude_code,
    cline,
    codebuddy,
    codex,
    copilot_cli,
    copilot_vscode,
    cursor,
    gemini_cli,
    hermes,
    openclaw,
    opencode,
    pi,
    plain,
)
from memtui.sources.protocol import Source

SOURCES = (
    Source("claude-code", "Claude Code", (claude_code.ClaudeCode(),)),
    Source("codex", "Codex", (codex.Codex(),)),
    Source("hermes", "Hermes", (hermes.Database(), hermes.SessionFiles())),
    Source("cursor", "Cursor", (cursor.Transcripts(), cursor.EditorDatabase())),
    Source("openclaw", "OpenClaw", (openclaw.SessionFiles(), openclaw.Database())),
    Source("pi", "pi", (pi.Pi(),)),
    Source("codebuddy", "CodeBuddy", (codebuddy.Cli(), codebuddy.Ide())),
    Source("copilot-cli", "Copilot CLI", (copilot_cli.CopilotCli(),)),
    Source("copilot-vscode", "Copilot in VS Code", (copilot_vscode.ChatSessions(),)),
    Source("gemini-cli", "Gemini CLI", (gemini_cli.GeminiCli(),)),
    Source("opencode", "OpenCode", (opencode.Database(), opencode.Tree())),
    Source("cline", "Cline", (cline.Sessions(), cline.Tasks())),
    Source("aider", "Aider", (aider.Aider(),)),
    Source("plain", "Plain JSONL", (plain.Plain(),)),
)


def title(agent: str) -> str:
    return next((source.title for source in SOURCES if source.agent == agent), agent)
