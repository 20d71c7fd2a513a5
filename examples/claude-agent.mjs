// Runs an agent of the Claude Agent SDK behind the gate. With that SDK and Claude Code installed, run it with:
// node examples/claude-agent.mjs 'Fix the failing test'
import { createInterface } from 'node:readline/promises';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { createGate } from 'gatehouse';

/**
 * @param {import('gatehouse').ToolCall} call
 * @param {import('gatehouse').Verdict} verdict
 */
async function ask(call, verdict) {
  if (!process.stdin.isTTY) return undefined;
  console.dir(call, { depth: null, maxStringLength: null });
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${verdict.message}\nRun it? [y/N] `);
  terminal.close();
  return answer.trim().toLowerCase() === 'y';
}

const gate = createGate({ ask });
const run = query({
  prompt: process.argv[2] ?? 'Say what this project is.',
  options: { ...gate.claudeAgentOptions(), permissionMode: 'default', pathToClaudeCodeExecutable: 'claude' },
});
for await (const message of run) {
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
}
