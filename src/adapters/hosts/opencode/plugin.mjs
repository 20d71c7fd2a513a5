// Gatehouse's plugin for OpenCode. "gatehouse install opencode" writes this file, and "uninstall" removes it.
// It imports nothing of the gate: OpenCode goes on without a plugin that fails to load.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const HOOK = [];
const TIMEOUT_MS = 30_000;
const MESSAGES_KEPT = 20;
const HISTORY = join(process.env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'opencode/prompt-history.jsonl');
/** Whether the first message comes from the command line, and not from a command's template. */
const IS_GIVEN_MESSAGE = process.argv[2] === 'run' && !process.argv.some((word) => word.startsWith('--command'));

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

export async function Gatehouse({ client, directory }) {
  const messages = new Map();
  let servers = [];
  let given;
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
      const id = input.sessionID;
      const session = await client.session.get({ path: { id } }).catch(() => undefined);
      // A model writes the prompts of a subagent's session.
      if (!session?.data || session.data.parentID) return;
      const prompt = parts
        .flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? text : []))
        .join('\n');
      if (IS_GIVEN_MESSAGE) given ??= prompt;
      messages.set(id, [...(messages.get(id) ?? []), prompt].slice(-MESSAGES_KEPT));
      await tell('chat.message', input, { prompt });
    },
    async 'tool.execute.before'(input, { args }) {
      const words = { messages: messages.get(input.sessionID), given, history_path: HISTORY };
      const reply = await tell('tool.execute.before', input, { tool_input: args, ...words });
      if (reply.decision !== 'pass') throw new Error(reply.reason);
    },
    async 'tool.execute.after'(input, result) {
      const fields = { tool_input: input.args, tool_response: result?.output ?? result?.content };
      const { context, output } = await tell('tool.execute.after', input, fields);
      if (output) result.output = output;
      if (!context) return;
      if (Array.isArray(result?.content)) result.content.push({ type: 'text', text: context });
      else if (result) result.output += `\n\n${context}`;
    },
  };
}
