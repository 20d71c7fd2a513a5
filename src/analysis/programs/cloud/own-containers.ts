import { posix } from 'node:path';
import { isRecord } from '../../../core/read-call.ts';
import type { ContainerClaim, OwnContainer } from '../../../core/running.ts';
import { isLiteral, OWN_CONTAINER } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf } from '../../files/actions.ts';
import { parseYaml } from '../../formats/yaml.ts';
import { amend } from '../amend.ts';
import type { Options } from '../options.ts';
import type { Line } from '../program.ts';

/** Which containers a command line creates or removes, and whether they are the session's. */

const ENGINE_VARIABLES = ['DOCKER_HOST', 'DOCKER_CONTEXT', 'DOCKER_CONFIG', 'CONTAINER_HOST', 'CONTAINER_CONNECTION'];
const COMPOSE_VARIABLES = ['COMPOSE_FILE', 'COMPOSE_PROJECT_NAME', 'COMPOSE_PROFILES', 'COMPOSE_ENV_FILES'];
const COMPOSE_FILES = ['compose', 'docker-compose'].flatMap((name) =>
  ['yaml', 'yml', 'override.yaml', 'override.yml'].map((ending) => `${name}.${ending}`),
);
const ENDING_FLAG = /^(?:-[fvts]|--(?:force|volumes|time|timeout|signal|stop|remove-orphans))$/;
const PROJECT_FLAG = /^(?:-[fp]|--(?:file|project-name|profile))$/;
/** An engine takes any start of an id. A shorter one than it prints could be another container's name. */
const SHORT_ID = 12;
/** Once its container is gone, such a name stands for another's whose id starts so. */
const LIKE_AN_ID = /^(?=.*\d|.{12})[\da-f]+$/;

/** The engine, unless the line may name another. Root has a store of its own in podman. */
function engineOf({ command: { program, args, frame } }: Line): string | undefined {
  const [, engine, isStandalone] = /^(docker|podman)(-compose)?$/.exec(program) ?? [];
  const isRedirected =
    ENGINE_VARIABLES.some((name) => frame.env.has(name)) || (!isStandalone && args[0]?.startsWith('-'));
  if (engine === undefined || isRedirected || frame.place.kind !== 'local') return undefined;
  return /^(?:sudo|doas|run0)$/.test(frame.invocation.parent?.program ?? '') ? `root:${engine}` : engine;
}

/** What earlier calls created, and what this one must have created to get to a command. */
function ownSoFar(command: Command): OwnContainer[] {
  const effects = command.analysis.effects.soFar;
  let own = [...(command.fileSystem.files.machine.ownContainers?.() ?? [])];
  for (const effect of effects) {
    const { creates, removes } = (effect.kind === 'service' && effect.containers) || {};
    if (removes === 'all') own = [];
    if (creates?.kind === 'project' || !creates?.isTyped) continue;
    if (command.follows(command.with({ span: effect.span, depth: 0 }))) own.push(creates);
  }
  return own;
}

function isSwitchedOn({ flags }: Options, names: RegExp): boolean {
  const given = flags.filter(({ name }) => names.test(name));
  return given.length > 0 && given.every(({ value }) => value === undefined);
}

/**
 * For `run` and `create`; it returns the id that they print. The engine refuses a name that is taken, so a command that
 * succeeds has made a new container.
 */
export function noteCreation(line: Line): string | undefined {
  const { command, options, words } = line;
  const { depth, invocation, repeats } = command.frame;
  const engine = engineOf(line);
  const name = options.value('--name');
  const isClear = options.unlisted.length + options.uncertain.length === 0 && isLiteral(name ?? '');
  if (engine === undefined || !isClear || repeats || options.has('--volumes-from')) return undefined;
  const isDetached = words.at(-1) === 'create' || isSwitchedOn(options, /^(?:-d|--detach)$/);
  const isTransient = options.has('--rm');
  if (!isDetached && (isTransient || name === undefined)) return undefined;
  const keys = name === undefined || LIKE_AN_ID.test(name) ? [] : [`${engine} ${name}`];
  const isTyped = depth === 0 && invocation.parent?.parent === undefined;
  const creates: ContainerClaim = { kind: isDetached ? 'detached' : 'attached', engine, keys, isTransient, isTyped };
  amend(command, { containers: { creates } });
  return isDetached ? `${OWN_CONTAINER}\n` : undefined;
}

/** For `stop`, `kill` and `rm`. */
export function noteEnding(line: Line): undefined {
  const { command, options, words } = line;
  const engine = engineOf(line);
  const own = engine === undefined ? [] : ownSoFar(command);
  const names = options.operands.filter((name) => name !== OWN_CONTAINER);
  const found = names.map((name) =>
    own.findLast(({ keys }) => keys.some((key) => isKeyOf(key, `${engine} ${name}`, name))),
  );
  const isPlain = endsPlainly(options);
  const gone = found.flatMap((container, index) => {
    if (!container) return `${engine} ${names[index]}`;
    return words.at(-1) === 'rm' || container.isTransient ? container.keys : [];
  });
  // An id that was only just printed may be that of a container with a name.
  const removes = isPlain && options.operands.every(isLiteral) ? gone : 'all';
  const isOwn = isPlain && options.operands.length > 0 && !found.includes(undefined);
  return amend(command, { containers: { removes }, ...(isOwn && { own: true }) });
}

function endsPlainly({ flags, uncertain }: Options): boolean {
  return flags.every(({ name }) => ENDING_FLAG.test(name)) && uncertain.length === 0;
}

function isKeyOf(key: string, wanted: string, name: string): boolean {
  return key === wanted || (name.length >= SHORT_ID && / [\da-f]{64}$/.test(key) && key.startsWith(wanted));
}

/** For a command after which a name may stand for another container, such as `rename`, `prune` or `context use`. */
export function noteUpheaval({ command }: Line): undefined {
  return amend(command, { containers: { removes: 'all' } });
}

interface Project {
  /** The same for as long as the folder, the flags and the files are. */
  readonly key: string;
  readonly sources: readonly string[];
}

function projectOf(line: Line): Project | undefined {
  const { command, whole, options } = line;
  const engine = engineOf(line);
  const flags = whole.flags.filter((flag) => flag.position === 0 && !options.flags.includes(flag));
  const isPlain = flags.every(({ name, value = '' }) => PROJECT_FLAG.test(name) && isLiteral(value) && value !== '-');
  if (engine === undefined || !isPlain || COMPOSE_VARIABLES.some((name) => command.frame.env.has(name)))
    return undefined;
  const named = flags.flatMap(({ name, value = '' }) => (/^-f|^--file/.test(name) ? value : []));
  const sources = (named.length > 0 ? named : COMPOSE_FILES).flatMap((path) => contentsOf(command, path));
  const settings = ['.', ...named.map((path) => posix.dirname(path))]
    .flatMap((folder) => contentsOf(command, `${folder}/.env`))
    .map((text) => (isLiteral(text) ? text.match(/COMPOSE_.*/g) : text));
  const text = JSON.stringify([command.cwd, flags.map(({ name, value }) => [name, value]), sources, settings]);
  if (sources.length === 0 || !isLiteral(text) || JSON.stringify(settings).includes('COMPOSE_FILE')) return undefined;
  // A variable could give the project or a volume another name from one call to the next.
  if (sources.some((source) => /^\s*["']?name["']?\s*:.*\$|^["']?include\b/m.test(source))) return undefined;
  return { key: `${engine} project ${command.fileSystem.files.machine.sha256({ text })}`, sources };
}

/** For `compose up`. One that stays attached prints whatever its containers do. */
export function noteProjectUp(line: Line): undefined {
  const isPlain =
    line.action === 'change' && !line.whole.has('--dry-run') && isSwitchedOn(line.options, /^(?:-d|--detach|--wait)$/);
  const project = isPlain ? projectOf(line) : undefined;
  const declared = project && declaredIn(project.sources);
  return (
    declared && amend(line.command, { containers: { creates: { kind: 'project', keys: [project.key], ...declared } } })
  );
}

/** For `compose down`, `stop`, `kill` and `rm`. Volumes outlast `down`, so a new project may have taken up old ones. */
export function noteProjectEnding(line: Line): undefined {
  const { command, options, words } = line;
  const known = ownSoFar(command);
  const project = known.length > 0 ? projectOf(line) : undefined;
  const own = project && known.findLast(({ keys }) => keys.includes(project.key));
  const isDown = words.at(-1) === 'down';
  const isOwn = own && endsPlainly(options) && (own.ownsVolumes || !(isDown && options.has('-v', '--volumes')));
  // A project that is named in another way may be any of them.
  const removes = isDown
    ? (own?.keys ?? known.flatMap(({ keys }) => keys.filter((key) => key.includes(' project '))))
    : [];
  return amend(command, { containers: { removes }, ...(isOwn && { own: true }) });
}

/** How many services the files have, and how many named volumes `down --volumes` would remove. */
function declaredIn(sources: readonly string[]): { services: number; volumes: number } | undefined {
  try {
    const files = sources.map((source) => Object(parseYaml(source, { merge: true })));
    const count = (section: string): number => {
      const entries = files.flatMap((file) => Object.entries(file[section] ?? {}));
      return new Set(entries.flatMap(([name, entry]) => (isRecord(entry) && entry.external === true ? [] : name))).size;
    };
    return { services: count('services'), volumes: count('volumes') };
  } catch {
    return undefined;
  }
}
