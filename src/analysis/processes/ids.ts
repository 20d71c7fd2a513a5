import { subjectOf } from '../../core/call.ts';
import type { Invocation } from '../../core/effect.ts';
import { isLiteral, OWN_PID } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf } from '../files/actions.ts';
import { listed } from './listings.ts';
import { runningAt } from './running.ts';
import { picksOnlyOwn } from './selections.ts';

/** How the ids of the session's own processes get to `kill`: from a file, or through filters. */

/** Any number of ids, all of them the session's. */
export const OWN_IDS = `${OWN_PID}\n`;

const PID_FILE_BYTES = 32;
/** These change the columns of `ps`. */
const PS_SETTINGS = ['PS_FORMAT', 'PS_PERSONALITY', 'CMD_ENV'];
/** These pass each id on whole, or not at all. */
const KEEPS_IDS = /^(?:(?:head|tail)(?: -n ?\d+| -\d+)?|sort(?: -[nru]+)*|uniq|xargs|tr \\n {2}|grep -v \^?\w+\$?)$/;
const PRINTS_COLUMN = /^\s*(?:NR\s*(?:>|!=|==|>=)\s*\d\s*)?\{\s*print \$([12]);?\s*\}\s*$/;

export function isOwnId({ frame, fileSystem }: Command, id: string): boolean {
  const isLocalId = frame.place.kind === 'local' && /^[1-9]\d{0,8}$/.test(id);
  return isLocalId && fileSystem.files.machine.running?.()?.isOwn(Number(id)) === true;
}

export function idInFile(command: Command, path: string): string | undefined {
  if (!isLiteral(path) || !runningAt(command)) return undefined;
  const { fileSystem } = command;
  const entry = fileSystem.files.machine.entry(fileSystem.target(command.absolute(path)).real);
  if (entry?.kind !== 'file' || entry.size > PID_FILE_BYTES) return undefined;
  const ids = contentsOf(command, path).map((text) => text.trim());
  return ids.length > 0 && ids.every((id) => id === OWN_PID || isOwnId(command, id)) ? OWN_IDS : undefined;
}

export function filteredIds(command: Command): string | undefined {
  const { program, args, stdin } = command;
  if (stdin === OWN_IDS) return KEEPS_IDS.test([program, ...args].join(' ')) ? OWN_IDS : undefined;
  const column = /^[gmn]?awk$/.test(program) && args.length === 1 ? PRINTS_COLUMN.exec(args[0] ?? '')?.[1] : undefined;
  const selection = column === undefined ? undefined : listed(stagesBefore(command), column);
  return selection && picksOnlyOwn(command, selection) ? OWN_IDS : undefined;
}

/** The commands that lead up to this one, if they stand in the call's own text with nothing but a `|` between them. */
function stagesBefore({ frame, analysis }: Command): Invocation[] {
  const effects = frame.upstream?.effects() ?? [];
  const stages = [...new Map(effects.map(({ invocation, span }) => [invocation, span]))];
  const text = subjectOf(analysis.call);
  const isPlain = stages.every(([{ program }, { start, end }], index) => {
    const earlier = stages[index - 1]?.[1];
    const isJoined = !earlier || /^[\s\\]*\|[\s\\]*$/.test(text.slice(earlier.end, start));
    return isJoined && text.startsWith(program, start) && !text.slice(start, end).includes('<');
  });
  return isPlain && !PS_SETTINGS.some((name) => frame.env.has(name))
    ? stages.slice(0, -1).map(([invocation]) => invocation)
    : [];
}
