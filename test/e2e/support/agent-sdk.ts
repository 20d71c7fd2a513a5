import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const AGENT_SDK = fileURLToPath(
  new URL('../hosts/node_modules/@anthropic-ai/claude-agent-sdk', import.meta.url),
);

/** Whether the Claude Agent SDK is installed. Its absence is a failure if `GATEHOUSE_E2E` is `required`. */
export function hasAgentSdk() {
  if (existsSync(AGENT_SDK)) return true;
  if (process.env.GATEHOUSE_E2E === 'required') throw new Error('Run: npm ci --prefix test/e2e/hosts');
  return false;
}
