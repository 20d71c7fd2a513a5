import { isLoopback } from '../../../core/address.ts';
import type { Effect } from '../../../core/effect.ts';
import { isPattern, overlaps } from '../../../core/paths/glob.ts';
import { isWithin, portablePath } from '../../../core/paths/path.ts';
import { isEnvFile } from '../../../core/secrets/variables.ts';
import { FETCHED, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import type { Command } from '../../engine/command.ts';
import { list, read, remove, write } from '../../files/actions.ts';
import { destinationPaths } from '../../files/transfer.ts';
import { environmentValue, noteSetting } from '../../shells/environment.ts';
import type { Options } from '../options.ts';
import type { Line } from '../program.ts';
import { applyRole } from '../values.ts';

/** What a command in a container or pod does there, and what of that reaches this machine. */

interface Mount {
  readonly source: string;
  readonly target: string;
  readonly readOnly: boolean;
}

const ENGINE_SOCKET = /(?:docker|podman|containerd|crio)\.sock$|^(?:\/var)?\/run$/;
const LOST_ISOLATION =
  /^--(?:(?:privileged|use-api-socket)=(?!false)|(?:pid|userns|ipc)=host|cap-add=.*(?:ALL|SYS_ADMIN|SYS_MODULE)|security-opt=.*unconfined|device=\/dev\/(?:[shv]d|nvme|mem))/i;

/** Follows `CONTAINER COMMAND...`, as given to `exec`. */
export function execInContainer({ command, options }: Line): string {
  const [name = UNKNOWN, ...argv] = options.operands;
  noteIsolation(command, options);
  return inside(command, name, options).run(argv.length > 0 ? argv : [UNKNOWN]);
}

/** Follows `IMAGE [COMMAND...]`, as given to `run`. */
export function runContainer({ command, options }: Line): string {
  const [image = UNKNOWN, ...args] = options.operands;
  noteIsolation(command, options);
  for (const port of options.values('-p', '--publish')) listen(command, /^(.*):[^:]*:[^:]*$/.exec(port)?.[1], port);
  if (options.has('-P', '--publish-all')) listen(command, undefined, `the ports of ${image}`);
  const mounts = mountsOf(command, options);
  for (const mount of mounts) noteMount(command, mount);
  const argv = [...options.values('--entrypoint').slice(-1).filter(Boolean), ...args];
  // Arguments that start with a flag go to the image's own program.
  if (argv[0]?.startsWith('-') ?? true) return UNKNOWN;
  const recording = command.analysis.effects.record();
  const printed = inside(command, options.value('--name') ?? image, options).run(argv);
  for (const effect of recording.effects()) for (const mount of mounts) reachThrough(command, mount, effect);
  return printed;
}

/** Reports a port that is opened on an address, or on all of them. */
export function listen(command: Command, address: string | undefined, what: string): undefined {
  command.emit({ kind: 'listen', exposed: !isLoopback(address ?? ''), what });
}

/** Follows a copy between this machine and `NAME:PATH`. */
export function copyAcross(kind: 'container' | 'pod'): (line: Line) => string | undefined {
  return ({ command, options }) => {
    const [source = UNKNOWN, destination = UNKNOWN] = options.operands;
    const [from, to] = [source, destination].map((path) => {
      const portable = portablePath(path, command.fileSystem.platform);
      return /^([^./~:][^:]*):(.*)/s.exec(portable);
    });
    if (!from && !to) return void command.unknown(`the copy of ${source} to ${destination}`);
    const there = (name = UNKNOWN): Command => command.at({ kind, name });
    if (to) write(there(to[1]), to[2] ?? UNKNOWN);
    if (!from) return kind === 'pod' ? applyRole(command, 'upload', source) : handOver(command, source);
    const [, name, path = UNKNOWN] = from;
    if (destination === '-') return read(there(name), path);
    const target = there(name).fileSystem.target(there(name).absolute(path), { tree: true });
    there(name).emit({ kind: 'read', target, access: 'use' });
    const content = target.roles.includes('credential') ? SECRET : FETCHED;
    for (const landing of to ? [] : destinationPaths(command, path, destination))
      write(command, landing, { content, kind: 'tree' });
    return '';
  };
}

function inside(command: Command, name: string, options: Options): Command {
  const container = command.at({ kind: 'container', name }).in(options.value('-w', '--workdir') ?? '.');
  let env = Bindings.empty<string>();
  for (const setting of options.values('-e', '--env')) {
    const [variable = '', value = environmentValue(command, variable)] = setting.split(/=(.*)/s);
    if (!isResolved(variable)) command.unknown(`the setting ${setting}`);
    noteSetting(container, variable, value);
    env = env.with(variable, value);
  }
  return container.with({ env });
}

function noteIsolation(command: Command, { flags }: Options): void {
  for (const { name, value = '' } of flags) {
    if (LOST_ISOLATION.test(`${name}=${value}`))
      command.emit({ kind: 'safeguard', action: 'container', what: `a container with ${name} ${value}`.trim() });
  }
}

/** Named volumes are left out: they lie in the engine's own store. */
function mountsOf(command: Command, options: Options): Mount[] {
  const short = options.values('-v', '--volume').map((volume) => {
    const [, source = '', target = '', mode = ''] =
      /^((?:[a-z]:(?=[\\/].*:))?[^:]*):([^:]*):?(.*)/is.exec(volume) ?? [];
    return { source, target, readOnly: /\bro\b/.test(mode) };
  });
  const long = options.values('--mount').map((mount) => ({
    source: /\btype=bind\b/.test(mount) ? command.absolute(/\b(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? UNKNOWN) : '',
    target: /\b(?:target|dst|destination)=([^,]*)/.exec(mount)?.[1] ?? UNKNOWN,
    readOnly: /,(?:ro|readonly)(?:=true|=1)?(?:,|$)/.test(mount),
  }));
  return [...short, ...long].filter(({ source }) => !/^(?:\w[\w.-]*)?$/.test(source));
}

/** The image's own code sees a mount, whatever command is named. */
function noteMount(command: Command, { source, readOnly }: Mount): void {
  const { path, roles } = command.fileSystem.target(command.absolute(source), { tree: true });
  const isGuarded = roles.some((role) => ['vital', 'gate', 'host', 'startup', 'disk'].includes(role));
  if (ENGINE_SOCKET.test(path) || (isGuarded && !readOnly))
    command.emit({ kind: 'safeguard', action: 'container', what: `a container with control of ${path}` });
  handOver(command, source);
}

function handOver(command: Command, source: string): undefined {
  const { path, real, roles } = command.fileSystem.target(command.absolute(source), { tree: true });
  list(command, source);
  if (roles.includes('private') || (roles.includes('credential') && !isEnvFile(real)))
    command.emit({ kind: 'secret', action: 'hand', what: `the secrets in ${path} to a container` });
}

/** Repeats on this machine what a container does to a path in a mount, or to a folder that holds the mount. */
function reachThrough(command: Command, { source, target, readOnly }: Mount, effect: Effect): void {
  if (!('target' in effect) || typeof effect.target === 'string' || effect.place.kind !== 'container') return;
  const { real } = effect.target;
  const mounted = target.replace(/\/$/, '');
  const isInMount = isWithin(real, mounted, 'linux');
  const holdsMount = isPattern(real) ? overlaps(real, mounted) : isWithin(mounted, real, 'linux');
  if (!isInMount && !(effect.kind === 'delete' && holdsMount)) return;
  const path = isInMount ? source + real.slice(mounted.length) : source;
  if (effect.kind === 'read' && effect.access === 'content') read(command, path);
  if (effect.kind === 'write' && !readOnly) write(command, path, { mode: effect.mode, content: effect.content });
  if (effect.kind === 'delete' && !readOnly) remove(command, path, { tree: true });
}
