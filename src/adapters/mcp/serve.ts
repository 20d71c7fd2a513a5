import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { messageOf } from '../../core/util/errors.ts';
import { createGate, type GateOptions } from '../../gate/gate.ts';
import { inspectTarget } from '../../platform/files.ts';
import { Checkpoint, type Placement } from './checkpoint.ts';
import { LineTransport } from './line-transport.ts';
import { Relay } from './relay.ts';

interface ProxyOptions extends Pick<GateOptions, 'home' | 'env'>, Placement {
  readonly stop: AbortSignal;
}

/** What ended the connection. */
type Ending = 'client' | 'server' | 'signal';

/** How long the server gets to end after its input does, and again after a signal. */
const GRACE_MS = 2000;

/** Serves on standard input and output until one side is gone, and then ends the server. It throws if that does not start. */
export async function serve(options: ProxyOptions): Promise<Ending> {
  const { command: line, cwd, workspace, env, stop, warn } = options;
  if (!inspectTarget(workspace)?.isDirectory()) throw new Error(`The workspace ${workspace} is not a folder.`);
  const checkpoint = new Checkpoint(createGate(options), options, randomUUID());
  await checkpoint.refuseKnownBad();

  const [command = '', ...args] = line;
  const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true });
  const exited = new Promise((resolve) => child.once('close', resolve));
  await once(child, 'spawn').catch((error) => {
    throw new Error(`The MCP server cannot be started: ${messageOf(error)}.`);
  });
  const server = new LineTransport(child.stdout as Readable, child.stdin as Writable);
  const client = new LineTransport(process.stdin, process.stdout);
  const relay = new Relay(client, server, checkpoint, warn);
  client.onerror = (error) => warn(`A message of the client is dropped: ${causeOf(error)}.`);
  server.onerror = (error) => warn(`A message to or from the server is dropped: ${causeOf(error)}.`);
  // A client that signals will not wait for the server to notice the end of its input.
  stop.addEventListener('abort', () => child.kill());

  const ending = await Promise.race<Ending>([
    server.start().then(() => 'server'),
    client.start().then(() => 'client'),
    (stop.aborted ? Promise.resolve() : once(stop, 'abort')).then(() => 'signal'),
  ]);
  if (ending === 'client') await relay.drain();
  await server.close();
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
    child.kill(signal);
  }
  return ending;
}

/** The parsers' own messages are left out: they quote the input, which may hold a secret. */
function causeOf(error: Error): string {
  if (error instanceof SyntaxError) return 'it is not valid JSON';
  return 'issues' in error ? 'it is not a single JSON-RPC message' : error.message;
}
