import { subjectOf } from '../../../core/call.ts';
import { FOUND_PIDS, OWN_PID, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { isOwnId, OWN_IDS } from '../../processes/ids.ts';
import {
  fuser,
  killall,
  killPort,
  lsof,
  pgrep,
  picksOnlyOwn,
  pidof,
  pkill,
  type Selection,
} from '../../processes/selections.ts';
import type { Line, LineHandlers, Program } from '../program.ts';

/** Text about processes, from which a filter may pick their ids. */
const PROCESS_TABLE = UNKNOWN + FOUND_PIDS;
const CHILDREN_OF_OWN = new RegExp(`^(?:-(?:\\d+|[A-Z]{3,}) )?-P ${OWN_PID}$`);

function ps({ command, options }: Line): string {
  const showsEnvironment =
    options.has('-E') ||
    // Linux reads `-aux` as `aux`.
    command.args.some((argument) => /^-(?=\w*ux)\w*e/.test(argument)) ||
    options.operands.some((operand) => /^(?=.*e)[A-Za-z]+$/.test(operand)) ||
    options.values('-o', '-O', '--format').some((columns) => /\benv/.test(columns));
  return showsEnvironment ? SECRET : PROCESS_TABLE;
}

function isOwnSelection(command: Command): boolean {
  // Named here, so that a mere listing does not load them.
  const selections: Readonly<Record<string, Selection>> = { pgrep, pidof, lsof, fuser, pkill, killall };
  const selection = selections[command.program];
  return selection !== undefined && picksOnlyOwn(command, selection) === true;
}

/** A look-up takes time, so it is left out where no `kill` is in sight. */
function idsFrom(command: Command): string {
  const mayKill = command.frame.file !== undefined || subjectOf(command.analysis.call).includes('kill');
  return mayKill && isOwnSelection(command) ? OWN_IDS : `${FOUND_PIDS}\n`;
}

function lookUp({ command }: Line): string {
  const { args, program } = command;
  const has = (flag: RegExp): boolean => args.some((argument) => flag.test(argument));
  const printsOnlyIds =
    program === 'pidof' ||
    (program === 'pgrep' && !has(/^-\w*[ald]|^--[ld]/)) ||
    (program === 'lsof' && has(/^-(?:(?![is])\w)*t/));
  if (!printsOnlyIds) return PROCESS_TABLE;
  return idsFrom(command);
}

function targetOf(id: string, command: Command): 'own' | 'id' | 'name' {
  if (id === OWN_PID || id === `-${OWN_PID}` || /^%[\d%+-]?\d*$/.test(id) || isOwnId(command, id)) return 'own';
  // A look-up that finds nothing prints nothing, so what is joined to it stands alone.
  return id.includes(FOUND_PIDS) || id.includes(OWN_PID) ? 'name' : 'id';
}

function kill(command: Command): void {
  const [first = '', second = ''] = command.args;
  if (/^(?:-[lL]|--list|--table|--help)$/.test(first)) return;
  const isNamed = /^(?:-[sn]|--signal)$/.test(first);
  const signalWords = isNamed ? 2 : Number(/^-\w+$|^--signal=/.test(first));
  const ids = command.args.slice(signalWords).filter((argument) => argument !== '--');
  // Signal 0 only asks whether a process exists. A further flag could name another signal.
  if ((isNamed ? second === '0' : first === '-0') && !ids.some((id) => id.startsWith('-'))) return;
  for (const id of ids) {
    if (id === '-1' || id === '1') command.emit({ kind: 'system', action: 'disrupt', what: `kill ${id}` });
    else command.emit({ kind: 'signal', target: targetOf(id, command), what: id });
  }
}

function killByName(command: Command): void {
  const { args } = command;
  if (/^(?:-l|--list|--help|--version)$/.test(args.join(' '))) return;
  if (args[0] === '-0' && args.slice(1).every((argument) => /^-[fx]$|^[^-]/.test(argument))) return;
  const what = args.join(' ');
  const isOwn = (command.program === 'pkill' && CHILDREN_OF_OWN.test(what)) || isOwnSelection(command);
  command.emit({ kind: 'signal', target: isOwn ? 'own' : 'name', what });
}

function killByPort(command: Command): void {
  const isOwn = picksOnlyOwn(command, killPort);
  if (isOwn === undefined) command.unknown(`which processes ${command.program} ends`);
  else
    command.emit({ kind: 'signal', target: isOwn ? 'own' : 'name', what: `what listens on ${command.args.join(' ')}` });
}

export const LISTINGS: LineHandlers = {
  ps,
  list: lookUp,
  fuser({ command, options }) {
    if (options.has('-k', '--kill')) killByName(command);
    return idsFrom(command);
  },
};

export const PROCESSES: readonly Program[] = [
  {
    names: ['kill'],
    handler: kill,
    examples: {
      allow: ['sleep 9 & kill $!', 'sleep 9 & p=$!; kill -s TERM "$p"', 'kill %1', 'kill -0 4242', 'kill -l'],
      pass: ['kill -9 4242', 'kill "$(cat app.pid)"', 'kill -0 -s KILL 4242'],
      ask: ['kill -9 -1', 'kill -- -1'],
    },
  },
  {
    names: ['pkill', 'killall', 'killall5', 'skill'],
    handler: killByName,
    examples: { allow: ['pkill -0 -f vite'], ask: ['pkill -f vite', 'killall -9 node', 'pkill -0 --signal 9 node'] },
  },
  { names: ['kill-port'], handler: killByPort, examples: { pass: ['kill-port 3000'] } },
];
