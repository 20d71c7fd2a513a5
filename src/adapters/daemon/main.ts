// The daemon's process. It only saves the start of Node: whenever it cannot answer, the client judges the call itself.
import { randomBytes } from 'node:crypto';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { LOOPBACK } from '../../core/address.ts';
import { keepDebuggerShut } from '../../platform/debugger.ts';
import { inspectTarget } from '../../platform/files.ts';
import { dropAddress, PROCESS_TITLE, publishAddress, readAddress } from './address.ts';
import { type Answerer, serveClient } from './connection.ts';
import { createDispatcher } from './dispatch.ts';

const IDLE_MS = 30 * 60_000;
/** While its own copy of the gate is in use, the daemon does not give way to another, or two would take turns. */
const IN_USE_MS = 60_000;
/** No host waits longer for a hook, so a call that is still open then has hung. */
const CALL_MS = 30_000;
const REVIEW_MS = 1000;
const SECRET_BYTES = 16;

keepDebuggerShut();
const home = homedir();
const program = process.argv[2] ?? '';
const build = buildOnDisk();
const secrets = { knock: secret(), proof: secret() };
const dispatcher = createDispatcher(program);
let lastUsed = Date.now();

const answer: Answerer = async (request) => {
  const isOwn = request.program === program;
  if (isOwn ? buildOnDisk() !== build : Date.now() - lastUsed > IN_USE_MS) retire();
  if (!isOwn || !server.listening) return undefined;
  lastUsed = Date.now();
  const reply = dispatcher.answer(request);
  const watchdog = setTimeout(retire, CALL_MS);
  return reply.finally(() => clearTimeout(watchdog));
};

const server = createServer({ noDelay: true }, (socket) => serveClient(socket, secrets, answer));

process.title = PROCESS_TITLE;
server.listen(0, LOOPBACK, () => {
  publishAddress(home, { pid: process.pid, port: (server.address() as AddressInfo).port, ...secrets });
  setInterval(() => {
    if (!isPublished() || Date.now() - lastUsed > IDLE_MS) retire();
  }, REVIEW_MS).unref();
});

/** Takes no more calls, and ends when those under way are answered. */
function retire(): void {
  if (!server.listening) return;
  if (isPublished()) dropAddress(home);
  server.close(dispatcher.close);
  setTimeout(() => process.kill(process.pid), CALL_MS).unref();
}

function isPublished(): boolean {
  return readAddress(home)?.proof === secrets.proof;
}

/** Every build and every install writes the program anew. */
function buildOnDisk(): string {
  const stats = inspectTarget(program);
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

function secret(): string {
  return randomBytes(SECRET_BYTES).toString('hex');
}
