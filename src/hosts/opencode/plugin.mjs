// Gatehouse's plugin for OpenCode. "gatehouse install opencode" writes this file, and "uninstall" removes it.
// It imports nothing of the gate: OpenCode goes on without a plugin that fails to load.
import { execFile } from 'node:child_process';

const HOOK = [];
const TIMEOUT_MS = 30_000;

function send(payload) {
  return new Promise((resolve, reject) => {
    const [program, ...args] = HOOK;
    const child = execFile(program, args, { timeout: TIMEOUT_MS, killSignal: 'SIGKILL' }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || 'no verdict came')) : resolve(stdout),
    );
    child.stdin.on('error', () => undefined).end(JSON.stringify(payload));
  }).then(JSON.parse);
}

function failure({ message }) {
  return {
    reason: `Gatehouse denies this call, because it failed (${message}). Tell the person to run "gatehouse doctor".`,
  };
}

export async function Gatehouse({ directory }) {
  let servers = [];
  const tell = (event, { sessionID, callID, tool }, fields) =>
    send({
      hook_event_name: event,
      session_id: sessionID,
      cwd: directory,
      tool_use_id: callID,
      tool_name: tool,
      mcp_servers: servers,
      ...fields,
    }).catch(failure);

  return {
    async config({ mcp }) {
      servers = Object.keys(mcp ?? {});
    },
    async 'chat.message'(input, { parts }) {
      await tell('chat.message', input, { prompt: parts.flatMap(({ text }) => text ?? []).join('\n') });
    },
    async 'tool.execute.before'(input, { args }) {
      const reply = await tell('tool.execute.before', input, { tool_input: args });
      if (reply.decision !== 'pass') throw new Error(reply.reason);
    },
    async 'tool.execute.after'(input, result) {
      const fields = { tool_input: input.args, tool_response: result?.output ?? result?.content };
      const { context } = await tell('tool.execute.after', input, fields);
      if (!context) return;
      if (Array.isArray(result?.content)) result.content.push({ type: 'text', text: context });
      else if (result) result.output += `\n\n${context}`;
    },
  };
}
