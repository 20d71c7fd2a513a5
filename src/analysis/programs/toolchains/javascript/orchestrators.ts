import { matchesText } from '../../../../core/paths/glob.ts';
import { isLiteral, SECRET } from '../../../../core/text/holes.ts';
import { quoted, splitWords } from '../../../../core/text/words.ts';
import type { Command } from '../../../engine/command.ts';
import { use } from '../../../files/actions.ts';
import { dependentTasks, followTargets } from '../../../tasks/monorepo.ts';
import { BINARIES, inMembers, runScripts, withBinaries } from '../../../tasks/package-json.ts';
import { isSetting, splitSetting, withSettings } from '../../../tasks/steps.ts';
import type { Line, LineHandlers } from '../../program.ts';
import { runPreferring } from '../installed.ts';
import { runScript, runUnseenScript } from './verbs.ts';

/** Programs that run a project's scripts or other commands. */

/** `lint:* --fix` is a pattern of script names, and arguments. */
function runMatching(command: Command, line: string): void {
  const [pattern = '', ...args] = splitWords(line).filter((word) => word !== '--');
  const fits = (name: string): boolean => !isLiteral(pattern) || matchesText(pattern, name);
  if (!runScripts(command, fits, args)) runUnseenScript(command, pattern, args);
}

function runAll({ command, options }: Line): void {
  if (options.separator !== undefined) command.unknown(`the arguments that ${command.program} fills in`);
  for (const line of options.operands.slice(0, options.separator)) runMatching(command, line);
}

function concurrently({ command, options }: Line): void {
  for (const line of options.operands) {
    const script = /^(?:npm|pnpm|yarn|bun):(.*)/s.exec(line)?.[1];
    if (script === undefined) withBinaries(command).shell(line);
    else
      runMatching(
        command,
        script.replace(/\(![^)]*(\))?/, (text, closed?: string) => (closed ? '' : text)),
      );
  }
}

function runInMembers(command: Command, names: readonly string[], args: readonly string[], config: string): void {
  const members = inMembers(command);
  for (const name of dependentTasks(command, config, names)) {
    const isNamed = names.includes(name);
    // The root's script of this name is usually the one that started the run.
    const others = members.filter(({ cwd }) => members.length === 1 || cwd !== command.cwd || name.startsWith('//#'));
    const found = runScript(others, name.replace(/^.*#/, ''), isNamed ? args : []);
    const isTarget = config === 'nx.json' && followTargets(command, name);
    if (!found && !isTarget && isNamed) runUnseenScript(command, name, args);
  }
}

/** The operands before `--`, and those after it. */
function splitAtSeparator({ options: { operands, separator = operands.length } }: Line): [string[], string[]] {
  return [operands.slice(0, separator), operands.slice(separator)];
}

function turbo(line: Line): void {
  if (!line.whole.has('--dry', '--dry-run')) runInMembers(line.command, ...splitAtSeparator(line), 'turbo.json');
}

function nx(line: Line): void {
  const [[verb, ...rest], args] = splitAtSeparator(line);
  if (verb === undefined) return;
  const listed = [...line.whole.values('-t', '--target', '--targets').flatMap((list) => list.split(',')), ...rest];
  const [, ...target] = (rest[0] ?? '').split(':');
  const named = verb === 'run' ? [target[0] ?? rest[0] ?? '', target.join(':')] : [verb];
  runInMembers(line.command, /^(?:run-many|affected)$/.test(verb) ? listed : named, args, 'nx.json');
}

/** The operands, and the same without the first if that may be the optional value of one of these flags. */
function readingsOf({ options: { flags, operands, separator } }: Line, optional: RegExp): (readonly string[])[] {
  const last = flags.findLast(({ position }) => position === 0);
  const mayTakeFirst = last !== undefined && last.value === undefined && optional.test(last.name) && separator !== 0;
  const rest = operands.slice(operands[1] === '--' ? 2 : 1);
  return mayTakeFirst && rest.length > 0 ? [operands, rest] : [operands];
}

function lerna(line: Line): void {
  const { command, words } = line;
  for (const operands of readingsOf(line, /^--since$/)) {
    if (words[0] === 'run') runInMembers(command, operands.slice(0, 1), operands.slice(1), 'nx.json');
    else for (const member of inMembers(command)) withBinaries(member).shell(operands.join(' '));
  }
}

/** Runs what follows any `NAME=value` words. */
function runWithSettings(command: Command, args: readonly string[], inShell = false): string {
  const first = args.findIndex((word) => !isSetting(word));
  const inner = withSettings(command, args.slice(0, first < 0 ? undefined : first).map(splitSetting));
  const argv = first < 0 ? [] : args.slice(first);
  return inShell ? withBinaries(inner).shell(argv.join(' ')) : runPreferring(inner, BINARIES, argv);
}

function dotenv(line: Line): string {
  const { command, whole, words, options } = line;
  // In `-c production -- build`, the first word names an environment. Any switch of dotenv-cli takes a word so.
  const isNamed = whole.has('-c') && options.operands[1] === '--';
  const optional = words[0] === 'run' ? /^-c$/ : /^-(?:[coq]|-override|-quiet|-silent)$/;
  const readings = isNamed ? [options.operands.slice(2)] : readingsOf(line, optional);
  use(command, '.env');
  const printed = readings.map((argv) => runWithSettings(command, [...whole.values('-v'), ...argv]));
  return readings.some(([program = '']) => /^(?:printenv|env)$/.test(program)) ? SECRET : printed.join('');
}

function nodemon({ command, options }: Line): void {
  const line = options.value('-x', '--exec');
  if (line !== undefined) withBinaries(command).shell([line, ...options.operands.map(quoted)].join(' '));
  else if (options.operands.length > 0) command.run(['node', ...options.operands]);
  else command.runsProjectCode();
}

export const ORCHESTRATORS: LineHandlers = {
  'run-all': runAll,
  concurrently,
  turbo,
  nx,
  lerna,
  dotenv,
  nodemon,
  'cross-env': ({ command }) => runWithSettings(command, command.args, command.program === 'cross-env-shell'),
  /** Runs the operands, as a program of the project's dependencies if there is one. */
  exec: (line) =>
    readingsOf(line, /^--parallel$/)
      .map((argv) => runPreferring(line.command, BINARIES, argv))
      .join(''),
};
