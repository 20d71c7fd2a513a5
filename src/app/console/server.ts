import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { LOOPBACK } from '../../core/address.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { MIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { type Access, createAccess } from './access.ts';
import { createRoutes } from './routes.ts';

interface Options {
  /** Where the console was started. */
  readonly site: Site;
  readonly env: Environment;
  /** 0 for any free one. */
  readonly port: number;
  /** Told each time that a link is used. */
  readonly onOpen: () => void;
}

interface Console {
  /** A link that opens the console once. Its secret is in the fragment, which is no part of any request's address. */
  newLink(): string;
  close(): void;
}

const BODY_MIB = 4;

/** The page holds no data, so it needs no secret. */
const PAGE = [
  { path: '/', file: 'index.html', type: 'text/html' },
  { path: '/main.js', file: 'main.js', type: 'text/javascript' },
  { path: '/keeper.js', file: 'keeper.js', type: 'text/javascript' },
  { path: '/style.css', file: 'style.css', type: 'text/css' },
  { path: '/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  referrerPolicy: 'same-origin',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: ['keeper'],
  },
});

/** Serves the console on loopback. It throws if the port cannot be had. */
export async function startConsole(options: Options): Promise<Console> {
  const server = createServer().listen(options.port, LOOPBACK);
  await once(server, 'listening').catch((error) => {
    throw new Error(`Port ${options.port} cannot be used (${messageOf(error)}). Choose another, or leave --port out.`);
  });
  const address = new URL(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}`);
  const access = createAccess();
  server.on('request', getRequestListener(createApp(address, access, options).fetch, { overrideGlobalObjects: false }));
  return {
    newLink: () => `${address.origin}/#${access.newCode()}`,
    close: () => server.close().closeAllConnections(),
  };
}

function createApp(address: URL, access: Access, { site, env, onOpen }: Options): Hono {
  const app = new Hono();
  app.onError((error, c) => c.json({ error: messageOf(error) }, 400));
  app.use(HEADERS, async (c, next) => {
    c.header('Cache-Control', 'no-store');
    return isFromPage(c, address) ? next() : c.json({ error: `Only the page at ${address.origin} is served.` }, 403);
  });
  for (const { path, file, type } of PAGE) {
    app.get(path, (c) => c.body(readFileSync(join(__dirname, 'page', file), 'utf8'), 200, { 'Content-Type': type }));
  }
  app.post('/api/open', (c) => {
    const token = access.redeem(secretOf(c));
    if (!token) return locked(c);
    onOpen();
    return c.json({ token });
  });

  app.use(async (c, next) => (access.admits(secretOf(c)) ? next() : locked(c)));
  const onError = (c: Context): Response => c.json({ error: `A request may hold at most ${BODY_MIB} MiB.` }, 413);
  app.use(bodyLimit({ maxSize: BODY_MIB * MIB, onError }));
  return app.route('/api', createRoutes(site, env));
}

/** `Host` stops a name that was rebound to loopback, and `Origin` another site. A browser omits it only on a read. */
function isFromPage({ req }: Context, { host, origin }: URL): boolean {
  const from = req.header('Origin');
  return req.header('Host') === host && (from === undefined ? req.method === 'GET' : from === origin);
}

/** Not a cookie: a browser would hand that to every other port of this machine. */
function secretOf({ req }: Context): string {
  return req.header('Authorization')?.match(/^Bearer (.+)$/)?.[1] ?? '';
}

function locked(c: Context): Response {
  return c.json({ error: 'The console opens only with a new link from the terminal that runs it.' }, 401);
}
