// Builds dist/catalogue/, the module `#catalogue`: an index of names, and a compact JSON file for each entry.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importTypeScript } from '../typescript.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'dist/catalogue');
const HASH_LENGTH = 10;

/** Keeps the catalogue out of the bundle. A relative path spares a hook the search for `package.json`. */
export const externalCatalogue = {
  name: 'external-catalogue',
  resolveId: (id) => (id === '#catalogue' ? { id: './catalogue/index.cjs', external: true } : null),
};

/** Returns the entries, each with its file. */
export async function buildCatalogue() {
  const { describesProgram, readCatalogue } = await importTypeScript(join(root, 'scripts/catalogue/read.ts'));
  const listed = readCatalogue(join(root, 'catalogue'));
  const entries = listed.map(({ entry }) => entry);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const names = entries.filter(describesProgram).flatMap(({ examples: _examples, secrets: _secrets, ...table }) => {
    const json = JSON.stringify(table);
    // A process that outlives an update then fails to find an entry, rather than loading one of another version.
    const hash = createHash('sha256').update(json).digest('hex').slice(0, HASH_LENGTH);
    writeFileSync(join(folder, `${hash}.json`), json);
    return table.names.map((name) => `/${name}/${hash} `);
  });
  const secrets = entries.flatMap(({ names, secrets = {} }) =>
    Object.entries(secrets).map(([words, places]) => [
      [names.join('|').toLowerCase(), words].join(' ').replace(/ \*\*$/, ''),
      places,
    ]),
  );
  writeFileSync(join(folder, 'index.cjs'), indexOf(names.join(''), secrets));
  return listed;
}

/** The names are one string, which costs a hook far less to load than an object. No program's name holds a slash. */
function indexOf(names, secrets) {
  return `'use strict';
const NAMES = ${JSON.stringify(` ${names}`)};
const loaded = new Map();
exports.entryNamed = (name) => {
  if (loaded.has(name)) return loaded.get(name);
  const start = name.includes('/') ? -1 : NAMES.indexOf(' /' + name + '/');
  if (start < 0) return undefined;
  const hash = NAMES.substr(start + name.length + 3, ${HASH_LENGTH});
  try {
    loaded.set(name, require('./' + hash + '.json'));
  } catch (error) {
    globalThis.gatehouseLoadFailure = error;
    throw error;
  }
  return loaded.get(name);
};
exports.SECRET_PLACES = ${JSON.stringify(secrets)};
`;
}
