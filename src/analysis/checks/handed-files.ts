import type { StartedProgram } from '../../analysis/engine/trace.ts';
import { partsOf } from '../../core/call.ts';
import type { Effect, Invocation, Role } from '../../core/effect.ts';
import type { BareCall } from '../../core/ladder/identity.ts';
import { portablePath, resolvePath } from '../../core/paths/path.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { isResolved } from '../../core/text/holes.ts';
import { analyse } from '../analyse.ts';
import { Trace } from '../engine/trace.ts';
import { FileSystem } from '../files/file-system.ts';
import { guardingPolicyFiles } from '../policy-files.ts';

/** The roles of the files that the floor keeps from being shown or changed. */
const GUARDED: readonly Role[] = ['credential', 'gate', 'host', 'disk'];
const SHELL_TOOLS = ['Bash', 'Monitor', 'PowerShell'];
const LONGEST_CANDIDATE = 1024;
const LONGEST_INPUT = 20_000;

/**
 * Finds a guarded file that the call passes to a program which the gate cannot analyse. A model could not tell what the
 * program does with it either. The file may be named in an argument, a variable or the program's input.
 */
export function guardedFileHanded({ call, machine: given, unsettled }: BareCall, policy: Policy): string | undefined {
  const opaque = new Set(unsettled.filter(isOpaque).map(({ invocation }) => keyOf(invocation)));
  if (opaque.size === 0) return undefined;
  const machine = guardingPolicyFiles(given, policy, call);
  const here = new FileSystem(call, machine, { remote: false, notSecret: policy.notSecret });
  const handed = partsOf(call).flatMap((part) => {
    const trace = new Trace();
    const invocations = new Set(analyse(part, machine, policy, trace).map(({ invocation }) => invocation));
    return [...invocations]
      .filter((invocation) => opaque.has(keyOf(invocation)))
      .flatMap((invocation) => {
        const command = trace.programs.get(invocation);
        const isTool = !invocation.parent && !SHELL_TOOLS.includes(part.tool);
        const words = isTool ? stringsIn(part.input) : [...invocation.args, ...besideArguments(command)];
        const paths = [...new Set(words.flatMap(pathsIn))];
        return paths.find((path) => isGuarded(path, invocation.cwd, command?.fileSystem ?? here)) ?? [];
      });
  });
  return handed[0];
}

function isOpaque(effect: Effect): boolean {
  if (effect.kind === 'secret') return effect.action === 'copy' || effect.action === 'hand';
  return effect.kind === 'unknown' || effect.kind === 'run';
}

function keyOf({ program, args, cwd }: Invocation): string {
  return JSON.stringify([program, args, cwd]);
}

function besideArguments(command: StartedProgram | undefined): string[] {
  return command ? [...new Map(command.frame.env).values(), command.frame.stdin?.slice(0, LONGEST_INPUT) ?? ''] : [];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The word, and what may be a path within it, as in `-iPATH`, `key=@PATH`, `PATH:/mnt` or a quoted command. */
function pathsIn(word: string): string[] {
  const local = word.replace(/\bfile:\/\//g, '').replace(/\b\w{1,20}:\/\/\S*/g, '');
  const values = local.split(/[=,@\n]|(?<!\b[a-z]):/i);
  const inText = values.flatMap((value) => value.split(/[\s'"();]/)).filter((part) => /[/\\]\.?\w/.test(part));
  const paths = [local, ...values, ...inText].flatMap((path) => [path, path.replace(/^-\w/, '')]);
  return paths.filter((path) => path !== '' && path.length <= LONGEST_CANDIDATE);
}

function isGuarded(path: string, cwd: string, fileSystem: FileSystem): boolean {
  const { home, platform, files } = fileSystem;
  const expanded = portablePath(path, platform).replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
  const absolute = resolvePath(cwd, expanded, platform);
  // A bare word may well be a subcommand, and several words a sentence, so they count only if such a file exists.
  if (!/^\S*[./*]/.test(expanded) && !files.entry(files.realPath(absolute))) return false;
  // Naming a project's folder does not count as naming the settings inside it.
  const extent = { tree: isResolved(absolute) && fileSystem.target(absolute).zone === 'outside' };
  return fileSystem
    .targets(absolute, extent)
    .flatMap((target) => [...target.roles, ...fileSystem.guardedRoles(target, extent)])
    .some((role) => GUARDED.includes(role));
}
