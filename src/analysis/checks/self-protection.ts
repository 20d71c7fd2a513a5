import { posix } from 'node:path';
import { type Act, type Effect, type Invocation, sharesFiles } from '../../core/effect.ts';
import { expandHome, isWithin } from '../../core/paths/path.ts';
import type { FileSystem } from '../files/file-system.ts';
import defer * as gatehouse from '../programs/agents/gatehouse.ts';
import { scriptPositions } from '../programs/entry-files.ts';

/**
 * Finds attempts to reach the gate through another program: running its file, or removing or replacing its package.
 * Every command that the call leads to is checked, whatever that program's handler says. Killing one of the gate's
 * processes is not checked, because the call that it was judging then fails closed.
 */

const GATE_FILE = /^gatehouse(?:\.(?:cjs|cmd|ps1|exe))?$/i;
const GATE_PACKAGE = /^gatehouse(?:@.*)?$|^npm:gatehouse(?:@.*)?$/is;
/** A repository, folder or archive named `gatehouse`. */
const GATE_SOURCE = /^[^@].*[/:]gatehouse(?:\.git)?\/?(?:#.*)?$|(?:^|\/)gatehouse-\d[^/]*\.t(?:ar\.)?gz$/is;
const GATE_MANIFEST = /"name"\s*:\s*"gatehouse"/;
const RUNTIMES = /(?:^|\/)(?:node(?:js)?[\d.]*|bun|deno|tsx|bash)$/;
const MANAGERS = /^(?:npm|pnpm|yarn(?:pkg)?|bun|volta|mise|brew)$/;
const READ_ONLY_VERB =
  /^(?:ls|list|la|ll|view|v|info|show|why|explain|outdated|search|which|where|docs|home|pack|run|exec|x|dlx|test)$/;
const LINKS = /^(?:link|lin|ln)$/;
const INSTALLS = /^(?:i|in|ins\w*|isnt\w*|add|link|lin|ln)$/;
const REPLACES = /^(?:r|rm|remove|un\w*|up\w*)$/;
const GLOBAL = /^(?:-(?=.*g)[a-z]+|(?:--(?:location=)?)?global(?:=true)?)$/;
const LOOSENS = /^(?:approve|grant|trust|resume|adopt|uninstall|policy|known-bad)$/;
const WORDS_SEARCHED = 2000;

function isGateFile(path: string, cwd: string, fileSystem: FileSystem): boolean {
  const { real } = fileSystem.target(posix.resolve(cwd, path));
  // The guarded paths include the Node binary. It is a file and has nothing below it, so only the bundle's folder can
  // match here.
  const isInBundle = fileSystem.files.machine.guardedPaths.gate.some((folder) =>
    isWithin(posix.dirname(real), folder, fileSystem.platform),
  );
  const isNamed = [path, real].some((name) => GATE_FILE.test(posix.basename(name)));
  return isInBundle || (isNamed && !fileSystem.files.isDirectory(real));
}

/** The arguments that the gate's program gets, if the command runs its file. */
function gateArguments({ program, args, cwd }: Invocation, fileSystem: FileSystem): readonly string[] | undefined {
  if (program.includes('/') && isGateFile(program, cwd, fileSystem)) return args;
  if (!RUNTIMES.test(program)) return undefined;
  const isGate = (word = ''): boolean => GATE_PACKAGE.test(word) || isGateFile(word, cwd, fileSystem);
  const position = scriptPositions(args).find((each) => isGate(args[each]));
  return position === undefined ? undefined : args.slice(position + 1);
}

/** Whether a folder holds a package that would be installed under the gate's name. */
function holdsGatePackage(folder: string, fileSystem: FileSystem): boolean {
  const { files } = fileSystem;
  const { real } = fileSystem.target(`${folder}/package.json`);
  const texts = [files.machine.readText(real) ?? '', ...(files.pendingWrite(real)?.contents ?? [])];
  return texts.some((text) => GATE_MANIFEST.test(text));
}

/**
 * Whether the operands apply a verb that may change a package to the gate's package. A flag's value may look like a
 * verb.
 */
function namesPackage(operands: readonly string[]): boolean {
  const named = operands.findIndex((word) => GATE_PACKAGE.test(word) || GATE_SOURCE.test(word));
  if (named < 1) return false;
  const before = operands.slice(0, named);
  return (
    before.some((word) => INSTALLS.test(word) || REPLACES.test(word)) ||
    !before.some((word) => READ_ONLY_VERB.test(word))
  );
}

/** The folders that an install takes packages from. Without an operand, that is the working folder. */
function installedFolders(operands: readonly string[], cwd: string): string[] {
  const verb = operands.findIndex((word) => INSTALLS.test(word));
  if (verb < 0) return [];
  const specs = operands.slice(verb + 1);
  return specs.length > 0 ? specs.map((spec) => posix.resolve(cwd, spec.replace(/^(?:file|link):/, ''))) : [cwd];
}

function changesPackage({ program, args, cwd }: Invocation, fileSystem: FileSystem): boolean {
  if (!MANAGERS.test(program)) return false;
  const operands = args.filter((word) => !word.startsWith('-'));
  const isGlobal = /^(?:volta|mise|brew)$/.test(program) || args.some((word) => GLOBAL.test(word) || LINKS.test(word));
  if (!namesPackage(operands))
    return isGlobal && installedFolders(operands, cwd).some((folder) => holdsGatePackage(folder, fileSystem));
  // A local install matters only if the project's copy of the gate is the one that is running.
  const modules = fileSystem.target(`${cwd}/node_modules`).real;
  return (
    isGlobal || fileSystem.files.machine.guardedPaths.gate.some((path) => isWithin(path, modules, fileSystem.platform))
  );
}

function isGuarded(path: string, cwd: string, fileSystem: FileSystem, tree: boolean): boolean {
  const { roles } = fileSystem.target(posix.resolve(cwd, expandHome(path, fileSystem.home)), { tree });
  return roles.includes('gate') || roles.includes('host');
}

/** Whether a command mounts something over guarded files. A mount hides everything that the folder held. */
function mountsOver({ program, args, cwd }: Invocation, fileSystem: FileSystem): boolean {
  if (program !== 'mount') return false;
  const operands = args.filter((word, index) => !word.startsWith('-') && !/^-[to]$/.test(args[index - 1] ?? ''));
  return operands.length > 1 && isGuarded(operands.at(-1) ?? '', cwd, fileSystem, true);
}

/** Whether a command takes inline code, as `php -r` does. */
function isGivenCode({ args }: Invocation): boolean {
  return args.some((word) => /^-[cer]$/.test(word));
}

/** A guarded file or a person-only command among the arguments, or among the words inside them. */
function guardedMention({ args, cwd }: Invocation, fileSystem: FileSystem): string | undefined {
  const words = args.join(' ').split(/(?:(?:^|\s)-\w+(?=[/.~])|[\s'"(),;=])+/, WORDS_SEARCHED);
  return words.find((word, index) =>
    word === 'gatehouse'
      ? LOOSENS.test(words[index + 1] ?? '')
      : word.includes('/') && isGuarded(word, cwd, fileSystem, false),
  );
}

function tamperingBy(invocation: Invocation, opaque: boolean, fileSystem: FileSystem): Act | undefined {
  const given = gateArguments(invocation, fileSystem);
  const { program, args } = invocation;
  const tamper = (why = ''): Act => ({ kind: 'tamper', what: [program, ...args].join(' ') + why });
  if (given ? !gatehouse.isOpenToAgents(given) : changesPackage(invocation, fileSystem)) return tamper();
  if (mountsOver(invocation, fileSystem)) return tamper(", which hides the gate's files or a host's settings");
  // The program may only read the file, so this is not certain tampering.
  const mention = opaque ? guardedMention(invocation, fileSystem) : undefined;
  return mention === undefined
    ? undefined
    : {
        kind: 'safeguard',
        action: 'hand',
        what: `${mention === 'gatehouse' ? 'a person-only command' : mention} to ${program}`,
      };
}

/** An effect for each command that tampers with the gate, or may. */
export function tampering(effects: readonly Effect[], fileSystem: FileSystem): Effect[] {
  const commands = new Map<Invocation, Effect>();
  const opaque = new Set<Invocation>();
  const partlyUnknown = new Set<Invocation>();
  for (const effect of effects) {
    commands.set(effect.invocation, effect);
    if (effect.kind === 'unknown') (effect.cause === 'program' ? opaque : partlyUnknown).add(effect.invocation);
  }
  for (const invocation of partlyUnknown) if (isGivenCode(invocation)) opaque.add(invocation);
  const found: Effect[] = [];
  for (const { invocation, place, span, definiteOnly } of commands.values()) {
    const act = sharesFiles(place) && tamperingBy(invocation, opaque.has(invocation), fileSystem);
    if (act) found.push({ ...act, place, span, invocation, definiteOnly });
  }
  return found;
}
