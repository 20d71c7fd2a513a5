import { randomUUID } from 'node:crypto';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createGate, type GateOptions } from '../gate.ts';
import { attempt, inspectTarget } from '../machine/files.ts';
import { messageOf } from '../model/errors.ts';
import { Checkpoint, type Placement } from './checkpoint.ts';
import { Relay } from './relay.ts';

interface ProxyOptions extends Pick<GateOptions, 'home' | 'env'>, Placement {
  readonly stop: AbortSignal;
}

/** What ended the connection. */
type Ending = 'client' | 'server' | 'signal';

/** Serves on standard input and output until one side is gone, and then ends the server. It throws if that does not start. */
export async function serve(options: ProxyOptions): Promise<Ending> {
  const { command: line, cwd, workspace, env, stop, warn } = options;
  if (!inspectTarget(workspace)?.isDirectory()) throw new Error(`The workspace ${workspace} is not a folder.`);
  const checkpoint = new Checkpoint(createGate(options), options, randomUUID());
  await checkpoint.refuseKnownBad();

  const [command = '', ...args] = line;
  const server = new StdioClientTransport({ command, args, cwd, env: env as Record<string, string> });
  const client = new StdioServerTransport(process.stdin, process.stdout);
  const relay = new Relay(client, server, checkpoint, warn);
  const ended = new Promise<Ending>((resolve) => {
    server.onclose = () => resolve('server');
    client.onclose = () => resolve('client');
    process.stdin.once('end', () => resolve('client'));
    stop.addEventListener('abort', () => resolve('signal'));
    if (stop.aborted) resolve('signal');
  });

  await server.start().catch((error) => {
    throw new Error(`The MCP server cannot be started: ${messageOf(error)}.`);
  });
  const { pid } = server;
  // A client that signals will not wait for the transport's own, slower way of closing.
  stop.addEventListener('abort', () => pid && attempt(() => process.kill(pid)));
  client.onerror = (error) => warn(`A message of the client is dropped: ${causeOf(error)}.`);
  server.onerror = (error) => warn(`A message to or from the server is dropped: ${causeOf(error)}.`);
  await client.start();

  const ending = await ended;
  if (ending === 'client') await relay.drain();
  await server.close();
  return ending;
}

/** The parsers' own messages are left out: they quote the input, which may hold a secret. */
function causeOf(error: Error): string {
  if (error instanceof SyntaxError) return 'it is not valid JSON';
  return 'issues' in error ? 'it is not a single JSON-RPC message' : error.message;
}
