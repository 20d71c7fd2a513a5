import { runsHost } from '../../platform/processes/agents.ts';
import type { Process } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';

/** The names of the flags that a host was started with, which no payload gives. */
export async function hostFlags(host: string, caller: number | undefined): Promise<string[]> {
  const args = (await hostProcess(host, caller))?.args ?? [];
  return args.filter((word) => word.startsWith('-')).map((flag) => flag.replace(/=.*/s, ''));
}

/** `caller` started the hook: it is the host, a shell that the host started, or the `gatehouse run` whose arguments hold the host's. */
export async function hostProcess(host: string, caller: number | undefined): Promise<Process | undefined> {
  const [first] = caller ? await processTable.read([caller]) : [];
  if (!first) return undefined;
  const above = runsHost(first, host) ? [] : await processTable.read([first.parent]);
  return above.find((process) => runsHost(process, host)) ?? first;
}
