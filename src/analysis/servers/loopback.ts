import { posix } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import type { Invocation } from '../../core/effect.ts';
import type { Running } from '../../core/running.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { runningAt } from '../processes/running.ts';
import { type Forward, forwardsOf } from './forwards.ts';

/** What answers on a port of this machine's loopback interface. */

const MAX_HOPS = 4;
/** What runs a project's code, and development servers that are programs of their own. */
const RUNTIME =
  /^(?:node(?:js)?|bun|deno|(?:python|pypy|ruby|php|perl)[\d.]*|java|dotnet|beam\.smp|dart|julia|R|workerd|esbuild|hugo|zola|mdbook)$/;
const PASSES_ON = /proxy|tunnel|forward|relay/i;
const UPSTREAM = /^(?:[\w-]+=)?https?:\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:]+)/i;

/** The host behind the tunnel, proxy or port-forward on a port, be it running or started earlier in the call. */
export function hostBehind(command: Command, port: number | undefined, hops = 0): string | undefined {
  if (port === undefined || command.frame.place.kind !== 'local') return undefined;
  const forward = startedForward(command, port) ?? runningForward(command, port);
  if (!forward || !isLoopback(forward.host)) return forward?.host;
  return hops < MAX_HOPS ? hostBehind(command, forward.nextPort, hops + 1) : UNKNOWN;
}

/** Whether a port is served by the session alone: by a server that it started, or by one that the call is starting. */
export function isOwnServer(command: Command, port: number | undefined): boolean {
  if (port === undefined) return false;
  const running = runningAt(command);
  const listeners = running?.sockets(port, 'listening');
  if (!running || !listeners || startedForward(command, port)) return false;
  if (listeners.length === 0) return startsServer(command);
  return listeners.every(
    ({ holders }) =>
      holders.length > 0 && holders.every((pid) => running.isOwn(pid) && servesItself(command, running, pid)),
  );
}

/** Any other installed program, such as nginx, may stand in front of anything. */
function servesItself({ fileSystem }: Command, running: Running, pid: number): boolean {
  const [path, args] = [running.executable(pid), running.process(pid)?.args];
  if (path === undefined || args === undefined) return false;
  if (forwardsOf(args).length > 0 || args.some(hintsAtRelay)) return false;
  const isBuilt = fileSystem.target(path).zone !== 'outside' || path.includes('/go-build/');
  return RUNTIME.test(posix.basename(path)) || (isBuilt && fileSystem.files.provenance(path) === undefined);
}

/** Whether the call has put project code in the background, and done nothing that could open a port to anything else. */
function startsServer({ analysis }: Command): boolean {
  const effects = analysis.effects.soFar;
  const serves = effects.some(
    (effect) => effect.kind === 'listen' || (effect.kind === 'run' && effect.code === 'project'),
  );
  const mayOpenOthers = effects.some(
    (effect) =>
      ['unknown', 'system', 'safeguard', 'install'].includes(effect.kind) ||
      (effect.kind === 'service' && effect.action !== 'read') ||
      (effect.kind === 'run' && (effect.code !== 'project' || isNamedAsRelay(effect.invocation))),
  );
  return analysis.jobs.length > 0 && serves && !mayOpenOthers;
}

/** A server that is given another host's address, as in `http-server -P URL`, may pass requests on to it. */
function hintsAtRelay(word: string): boolean {
  const host = UPSTREAM.exec(word)?.[1];
  return PASSES_ON.test(posix.basename(word)) || (host !== undefined && !isLoopback(host));
}

function isNamedAsRelay({ program, args, parent }: Invocation): boolean {
  return [program, ...args].some(hintsAtRelay) || (parent !== undefined && isNamedAsRelay(parent));
}

/** The forwards that each command of the call opens. Every request to loopback asks about all commands before it. */
class StartedForwards extends Map<Invocation, readonly Forward[]> {
  of(invocation: Invocation): readonly Forward[] {
    const forwards = this.get(invocation) ?? forwardsOf([invocation.program, ...invocation.args]);
    this.set(invocation, forwards);
    return forwards;
  }
}

/** One whose port is not known counts for every port that is free. An ssh that runs a command has ended by then. */
function startedForward(command: Command, port: number): Forward | undefined {
  const effects = command.analysis.effects.soFar;
  const forwards = [...new Set(effects.map(({ invocation }) => invocation))]
    .filter((invocation) => invocation.place.kind === 'local' && staysOpen(invocation))
    .flatMap((invocation) => command.analysis.state(StartedForwards).of(invocation));
  const unplaced = forwards.find((forward) => forward.port === undefined);
  return (
    forwards.find((forward) => forward.port === port) ??
    (unplaced && !runningAt(command)?.sockets(port, 'listening')?.length ? unplaced : undefined)
  );
}

function staysOpen({ program, args }: Invocation): boolean {
  return program !== 'ssh' || args.some((word) => /^-[46ACgnqTv]*[fNLD]|[Ll]ocal[Ff]orward/.test(word));
}

function runningForward(command: Command, port: number): Forward | undefined {
  const running = runningAt(command);
  const forwards = (running?.processes() ?? []).flatMap(({ pid, args }) => {
    const found = forwardsOf(args);
    return found.length > 0 && running?.listens(pid, port) ? found : [];
  });
  const [only, ...others] = forwards;
  const unnamed =
    only?.port === undefined && others.every(({ host }) => host === only?.host) ? only : { host: UNKNOWN };
  return forwards.find((forward) => forward.port === port) ?? (only && unnamed);
}
