import { runsHost } from '../../platform/processes/agents.ts';
import type { Process } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';

export const AGENTS = ['claude', 'codex', 'gemini', 'copilot', 'opencode'];
const DEEPEST = 64;

/** Whether the agent that started a hook, directly or through a shell, was itself started by an agent. */
export async function isNestedAgent(caller: number, session?: string): Promise<boolean> {
  const chain: Process[] = [];
  for (let pid = caller; pid > 0 && chain.length < DEEPEST; ) {
    const [found] = await processTable.read([pid]);
    if (!found) break;
    chain.push(found);
    pid = found.parent;
  }
  const isAgent = chain.map((process) => AGENTS.some((name) => runsHost(process, name)));
  const own = isAgent.slice(0, 2).indexOf(true);
  if (own < 0) return false;
  // A launcher and the program that it starts are one agent.
  const above = isAgent.indexOf(false, own);
  return (above >= 0 && isAgent.includes(true, above)) || (chain[own]?.marks.some((mark) => mark !== session) ?? false);
}
