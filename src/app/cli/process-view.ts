import { describeConnection } from '../../platform/processes/process.ts';
import type { ProcessReport } from '../../state/recovery/interventions.ts';
import { firstPart, localTime, paint, visible } from './terminal.ts';

const WIDTH = 100;

/** The lines for one process, led by what it is doing or what was done to it. */
export function showProcess(sighting: ProcessReport, status: string): string[] {
  const { pid, time, command, evidence, spared, call, connections } = sighting;
  const details = [
    `started ${localTime(time)}, known by its ${evidence === 'recorded' ? 'record' : evidence}`,
    ...(call ? [`call ${call.id}${call.inferred ? ' (inferred)' : ''}: ${firstPart(call.command, WIDTH)}`] : []),
    ...connections.map(describeConnection),
    ...(spared ? [`never signalled: ${spared}`] : []),
  ];
  return [
    `  ${String(pid).padEnd(7)} ${status.padEnd(9)} ${firstPart(command, WIDTH)}`,
    ...details.map((line) => paint('dim', `${' '.repeat(10)}${visible(line)}`)),
  ];
}
