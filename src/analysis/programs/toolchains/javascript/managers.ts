import { isResolved, UNKNOWN } from '../../../../core/text/holes.ts';
import { inMembers } from '../../../tasks/package-json.ts';
import { followWrittenTests } from '../../../tasks/tests.ts';
import { noteOpaqueArguments } from '../../opaque.ts';
import type { Line, LineHandler, LineHandlers, Printed } from '../../program.ts';
import { noteRegistries } from '../installed.ts';
import * as verbs from './verbs.ts';

/** The code that the entries of npm, pnpm, Yarn and Bun name. */

const SELECTORS = ['-w', '--workspace', '-F', '--filter', '--filter-prod'];
const EVERY_MEMBER = [
  '-r',
  '--recursive',
  '-w',
  '--workspace-root',
  '-ws',
  '--ws',
  '--workspaces',
  '-T',
  '--top-level',
];
const SOURCE_FILE = /\.[cm]?[jt]sx?$|^-$/;

function handlerOf(verb: verbs.Verb): LineHandler {
  return ({ command, whole, options }) => {
    if (command.args.length === 1 && whole.has('-v', '-h')) return undefined;
    noteRegistries(command, whole.values('--registry'));
    const selectors = whole.values(...SELECTORS);
    const members = selectors.length > 0 || whole.has(...EVERY_MEMBER) ? inMembers(command, selectors) : [command];
    return verb({ command, options: whole, operands: options.operands, members });
  };
}

/** A script that is named where a subcommand would be. */
function script(request: verbs.Request): Printed {
  const [name, ...args] = request.options.operands;
  if (name === undefined) return undefined;
  if (!isResolved(name)) request.command.unknown(`the subcommand ${name} of ${request.command.program}`);
  return verbs.run({ ...request, operands: [name.replace(/^(?:t|tst|tes)$/, 'test'), ...args] });
}

/** Bun runs inline code and source files as Node does. */
function orSource(verb: verbs.Verb): verbs.Verb {
  return (request) => {
    const { command, options, operands } = request;
    const code = options.value('-e', '--eval', '-p', '--print');
    const inline = code === undefined ? [] : [options.has('-p', '--print') ? '-p' : '-e', code];
    const isSource = code !== undefined || SOURCE_FILE.test(operands[0] ?? '');
    return isSource ? command.run(['node', ...inline, ...operands]) : verb(request);
  };
}

/** A subcommand that its entry describes. Some versions of a manager lack it, and then run a script of that name. */
function builtIn({ command, whole }: Line): Printed {
  const [name = '', ...args] = whole.operands;
  const urls = whole.operands.filter((word) => word.includes('://'));
  noteRegistries(command, [...whole.values('--registry'), ...urls]);
  noteOpaqueArguments(command, args);
  if (command.program !== 'npm') verbs.runScript([command], name, command.args.slice(command.args.indexOf(name) + 1));
  if (!whole.has('-g', '--global')) return undefined;
  if (name === 'root') return `${UNKNOWN}/node_modules\n`;
  return name === 'bin' ? `${UNKNOWN}/bin\n` : undefined;
}

/** `bun test` and `bun build` hand their arguments to the project's code. */
function bunTool({ command, words }: Line): void {
  if (words[0] === 'test') followWrittenTests(command, 'javascript');
  noteOpaqueArguments(command);
}

/** `yarn workspace NAME ...` and `yarn workspaces foreach ...` start Yarn again in the members. */
function yarnInMembers({ command, words, options }: Line): string {
  const members = inMembers(command, words[0] === 'workspace' ? words.slice(1) : []);
  const args = words.join(' ') === 'workspaces run' ? ['run', ...options.operands] : options.operands;
  return members.map((member) => member.run(['yarn', ...args])).join('');
}

function corepack({ command, words: [spec = ''], options }: Line): string {
  if (spec.includes('@')) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope: 'once' });
  // It fetches the manager that the project names, unless it has it already.
  else command.emit({ kind: 'restore', ecosystem: 'npm', folder: command.cwd });
  return command.run([spec.replace(/@.*/s, ''), ...options.operands]);
}

export const PACKAGE_MANAGERS: LineHandlers = {
  install: handlerOf(verbs.install),
  'install-test': handlerOf(verbs.installAndTest),
  sync: handlerOf(verbs.sync),
  update: handlerOf(verbs.update),
  'audit-fix': handlerOf(verbs.fixAudit),
  link: handlerOf(verbs.link),
  uninstall: handlerOf(verbs.uninstall),
  run: handlerOf(verbs.run),
  script: handlerOf(script),
  exec: handlerOf(verbs.exec),
  dlx: handlerOf(verbs.fetchAndRun),
  create: handlerOf(verbs.create),
  pack: handlerOf(verbs.pack),
  publish: handlerOf(verbs.publish),
  version: handlerOf(verbs.version),
  'bun-run': handlerOf(orSource(verbs.run)),
  'bun-script': handlerOf(orSource(script)),
  'bun-tool': bunTool,
  'built-in': builtIn,
  'yarn-members': yarnInMembers,
  corepack,
};
