// Written by `memtui connect opencode`, and removed by `memtui disconnect opencode`.
import { execFile } from "node:child_process"

const [program, ...args] = COMMAND

export const Memtui = async ({ directory, client }) => {
  const given = new Map() // OpenCode builds the system prompt anew for each request

  // Any failure is silence.
  const ask = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const child = execFile(program, args, { timeout: 10000 }, (_, printed) => {
        try {
          const { hookSpecificOutput, systemMessage: message } = JSON.parse(printed)
          resolve(hookSpecificOutput ?? {})
          if (message) client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})
        } catch {
          resolve({})
        }
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }))
    }).catch(() => ({}))

  const keep = (session, { additionalContext }) => {
    if (additionalContext) given.set(session, [...(given.get(session) ?? []), additionalContext])
  }

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = (parts ?? []).map((part) => (part.synthetic ? "" : (part.text ?? ""))).join("\n")
      // After a restart the texts are gone from here, so memtui must count the context as emptied.
      if (!given.has(sessionID)) {
        given.set(sessionID, [])
        keep(sessionID, await ask("SessionStart", sessionID, { source: "clear" }))
      }
      keep(sessionID, await ask("UserPromptSubmit", sessionID, { prompt }))
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      system.push(...(given.get(sessionID) ?? []))
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      given.set(sessionID, [])
      keep(sessionID, await ask("SessionStart", sessionID, { source: "compact" }))
    },
    "tool.execute.before": async ({ tool, sessionID }, { args: tool_input }) => {
      const { permissionDecisionReason } = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input })
      if (permissionDecisionReason) throw new Error(permissionDecisionReason)
    },
    "tool.execute.after": async ({ tool, sessionID }, result) => {
      if (typeof result?.output !== "string") return
      const tool_response = tool === "bash" ? result.output : ""
      const { additionalContext } = await ask("PostToolUse", sessionID, { tool_name: tool, tool_response })
      if (additionalContext) result.output += `\n\n${additionalContext}`
    },
  }
}
