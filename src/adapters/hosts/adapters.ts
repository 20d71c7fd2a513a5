import type { Adapter } from './adapter.ts';
import { claudeAdapter } from './claude/adapter.ts';
import { codexAdapter } from './codex/adapter.ts';
import { copilotAdapter } from './copilot/adapter.ts';
import { geminiAdapter } from './gemini/adapter.ts';
import { opencodeAdapter } from './opencode/adapter.ts';

/** The hook's side of every host, each loaded on first use. `installers.ts` lists the other side, which a hook never loads. */
export const ADAPTERS: ReadonlyMap<string, () => Adapter> = new Map([
  ['claude', () => claudeAdapter],
  ['codex', () => codexAdapter],
  ['gemini', () => geminiAdapter],
  ['copilot', () => copilotAdapter],
  ['opencode', () => opencodeAdapter],
]);
