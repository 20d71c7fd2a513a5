import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { ROOT } from '../../package/support.ts';
import { isAvailable } from '../../support/prerequisites.ts';

export const AGENT_SDK = join(ROOT, 'test/e2e/hosts/node_modules/@anthropic-ai/claude-agent-sdk');

/** Skips a test without the Claude Agent SDK, or fails it if `GATEHOUSE_E2E` is `required`. */
export function requireAgentSdk({ skip }: TestContext) {
  const prerequisite = 'the Claude Agent SDK: npm ci --prefix test/e2e/hosts';
  skip(!isAvailable(prerequisite, existsSync(AGENT_SDK)), `needs ${prerequisite}`);
}

/** Installs the example agent with the SDK and the gate on a scratch machine, and gives the command that runs it. */
export function installExampleAgent({ root }: { root: string }) {
  const app = join(root, 'app');
  const copies = {
    'main.mjs': join(ROOT, 'examples/claude-agent.mjs'),
    'node_modules/@anthropic-ai/claude-agent-sdk': AGENT_SDK,
    'node_modules/gatehouse/dist': join(ROOT, 'dist'),
    'node_modules/gatehouse/package.json': join(ROOT, 'package.json'),
  };
  for (const [name, source] of Object.entries(copies)) cpSync(source, join(app, name), { recursive: true });
  return ['node', join(app, 'main.mjs'), 'Go.'];
}
