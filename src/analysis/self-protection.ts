import { posix } from 'node:path';
import { type Effect, type Invocation, sharesFiles } from '../model/effect.ts';
import { isWithin } from '../model/path.ts';
import type { Territory } from './files/territory.ts';
import { isOpenToAgents } from './programs/agents/gatehouse.ts';

/**
 * The ways to reach the gate through another program: to run its file, or to remove or replace its package. They are
 * looked for in every command that the call leads to, whatever that program's model says. Ending one of the gate's
 * processes is not among them: the call that it was judging fails closed.
 */

const GATE_FILE = /^gatehouse(?:\.(?:cjs|cmd|ps1|exe))?$/i;
const GATE_PACKAGE = /^gatehouse(?:@.*)?$|^npm:gatehouse(?:@.*)?$/is;
const RUNTIMES = /(?:^|\/)(?:node(?:js)?[\d.]*|bun|deno|tsx|bash)$/;
const MANAGERS = /^(?:npm|pnpm|yarn(?:pkg)?|bun|volta|mise|brew)$/;
const LOOKS_ONLY =
  /^(?:ls|list|la|ll|view|v|info|show|why|explain|outdated|search|which|where|docs|home|pack|run|exec|x|dlx|test)$/;

function isGateFile(path: string, cwd: string, territory: Territory): boolean {
  const { real } = territory.target(posix.resolve(cwd, path));
  // The Node binary is guarded too, as a file: only the bundle's folder has anything below it.
  const isInBundle = territory.files.machine.guardedPaths.gate.some((folder) =>
    isWithin(posix.dirname(real), folder, territory.platform),
  );
  const isNamed = [path, real].some((name) => GATE_FILE.test(posix.basename(name)));
  return isInBundle || (isNamed && !territory.files.isDirectory(real));
}

/** The arguments that the gate's program gets, if the command runs its file. */
function gateArguments({ program, args, cwd }: Invocation, territory: Territory): readonly string[] | undefined {
  if (program.includes('/') && isGateFile(program, cwd, territory)) return args;
  if (!RUNTIMES.test(program)) return undefined;
  for (const [index, word] of args.entries()) {
    if (word.startsWith('-') || word === 'run') continue;
    if (GATE_PACKAGE.test(word) || isGateFile(word, cwd, territory)) return args.slice(index + 1);
    // After a flag, this may be its value rather than the script.
    if (!args[index - 1]?.startsWith('-')) break;
  }
  return undefined;
}

function changesPackage({ program, args, cwd }: Invocation, territory: Territory): boolean {
  if (!MANAGERS.test(program)) return false;
  const operands = args.filter((word) => !word.startsWith('-'));
  const named = operands.findIndex((word) => GATE_PACKAGE.test(word));
  if (named < 1 || operands.slice(0, named).some((word) => LOOKS_ONLY.test(word))) return false;
  const isGlobal =
    /^(?:volta|mise|brew)$/.test(program) ||
    args.some((word) => /^(?:-[a-z]*g[a-z]*|(?:--(?:location=)?)?global(?:=true)?)$/.test(word));
  // A project's own copy counts only if it is the one that is running.
  const modules = territory.target(`${cwd}/node_modules`).real;
  return (
    isGlobal || territory.files.machine.guardedPaths.gate.some((path) => isWithin(path, modules, territory.platform))
  );
}

/** An effect for each command that tampers with the gate. */
export function tampering(effects: readonly Effect[], territory: Territory): Effect[] {
  const commands = new Map(effects.map((effect) => [effect.invocation, effect]));
  return [...commands].flatMap(([invocation, { place, span, committed }]) => {
    if (!sharesFiles(place)) return [];
    const given = gateArguments(invocation, territory);
    const tampers = given ? !isOpenToAgents(given) : changesPackage(invocation, territory);
    const what = [invocation.program, ...invocation.args].join(' ');
    return tampers ? [{ kind: 'tamper', what, place, span, invocation, committed }] : [];
  });
}
