import type { Adapter } from './adapter.ts';
import { claudeAdapter } from './claude/adapter.ts';
import defer * as codex from './codex/adapter.ts';
import defer * as copilot from './copilot/adapter.ts';
import defer * as gemini from './gemini/adapter.ts';
import defer * as opencode from './opencode/adapter.ts';

/** The hook's side of every host, each loaded on first use. `installers.ts` lists the other side, which a hook never loads. */
export const ADAPTERS: ReadonlyMap<string, () => Adapter> = new Map([
  ['claude', () => claudeAdapter],
  ['codex', () => codex.codexAdapter],
  ['gemini', () => gemini.geminiAdapter],
  ['copilot', () => copilot.copilotAdapter],
  ['opencode', () => opencode.opencodeAdapter],
]);
