// Written by "parecer sync". Edit .agents/ instead.
import { spawnSync } from "node:child_process"

const readOnlyRoles = ["tutor"]
const harmless = ["read", "grep", "glob", "list"]

// Where parecer may be: on PATH, in the project's npm packages, or behind a launcher that only git's sh can start.
const native = `node_modules/parecer-${process.platform}-${process.arch}/bin/parecer${process.platform === "win32" ? ".exe" : ""}`
const starts = [
  ["parecer"],
  [`${import.meta.dirname}/../../${native}`],
  ["git", "-c", "alias.parecer-guard=!PATH=$PATH:node_modules/.bin parecer", "parecer-guard"],
]

const guard = (agent, tool, args, cwd) => {
  if (harmless.includes(tool)) return
  const input = JSON.stringify({ agent, tool: tool === "shell" ? "bash" : tool, args })
  for (const [program, ...first] of starts) {
    const run = spawnSync(program, [...first, "guard", "--tool", "opencode"], { input, cwd, encoding: "utf8", timeout: 10000 })
    if (run.status === 0) return
    const missing = run.error?.code === "ENOENT" || run.status === 127
    if (!missing) throw new Error("parecer guard: " + (run.stderr || run.error))
  }
  if (readOnlyRoles.includes(agent)) throw new Error("This role is read-only, and parecer is not installed.")
}

// OpenCode spends a request on naming each session. One that starts with a task is named here instead.
const taskTitle = "parecer task"
const runsTask = (prompt) => JSON.stringify(prompt).includes("`parecer task`")

export default {
  id: "parecer",
  // OpenCode 1
  async server({ directory, client }) {
    const agents = new Map()
    return {
      "chat.params": async (call) => {
        if (call.agent !== "title") agents.set(call.sessionID, call.agent)
      },
      "command.execute.before": async (call, out) => {
        try {
          const path = { id: call.sessionID }
          const isUnnamed = runsTask(out.parts) && (await client.session.get({ path })).data.title.startsWith("New session")
          if (isUnnamed) await client.session.update({ path, body: { title: taskTitle } })
        } catch {} // OpenCode then names it.
      },
      "tool.execute.before": async (call, out) => guard(agents.get(call.sessionID), call.tool, out.args, directory),
    }
  },
  // OpenCode 2
  async setup(context) {
    await context.tool?.hook?.("execute.before", (call) => guard(call.agent, call.tool, call.input, import.meta.dirname + "/../.."))
    await context.session?.hook?.("title", (call) => {
      if (runsTask(call.messages)) call.result = taskTitle
    })
  },
}
