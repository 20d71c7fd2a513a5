// Builds dist/catalogue/, the module `#catalogue`: `index.cjs` loads a compact JSON file for each entry that is asked for,
// and `all.cjs` holds them all, for whatever imports or bundles the source.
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
  const programs = entries.filter(describesProgram).map(({ examples: _examples, secrets: _secrets, ...table }) => {
    const json = JSON.stringify(table);
    // A process that outlives an update then fails to find an entry, rather than loading one of another version.
    return { names: table.names, json, hash: createHash('sha256').update(json).digest('hex').slice(0, HASH_LENGTH) };
  });
  for (const { hash, json } of programs) writeFileSync(join(folder, `${hash}.json`), json);
  const secrets = entries.flatMap(({ names, secrets = {} }) =>
    Object.entries(secrets).map(([words, places]) => [
      [names.join('|').toLowerCase(), words].join(' ').replace(/ \*\*$/, ''),
      places,
    ]),
  );
  const index = indexOf(programs, secrets);
  const texts = JSON.stringify(Object.fromEntries(programs.map(({ hash, json }) => [hash, json])));
  writeFileSync(join(folder, 'index.cjs'), index + LOAD_FROM_FILE);
  writeFileSync(
    join(folder, 'all.cjs'),
    `${index}const TEXTS = ${texts};\nconst load = (hash) => JSON.parse(TEXTS[hash]);\n`,
  );
  return listed;
}

/** The names are one string, which costs a hook far less to load than an object. No program's name holds a slash. */
function indexOf(programs, secrets) {
  const names = programs.flatMap(({ names, hash }) => names.map((name) => ` /${name}/${hash}`)).join('');
  return `'use strict';
const NAMES = ${JSON.stringify(names)};
const loaded = new Map();
exports.entryNamed = (name) => {
  const start = loaded.has(name) || name.includes('/') ? -1 : NAMES.indexOf(' /' + name + '/');
  if (start >= 0) loaded.set(name, load(NAMES.substr(start + name.length + 3, ${HASH_LENGTH})));
  return loaded.get(name);
};
exports.SECRET_PLACES = ${JSON.stringify(secrets)};
`;
}

/** `src/core/util/parts.ts` reads the failure, so that no `catch` on the way can hide it. */
const LOAD_FROM_FILE = `function load(hash) {
  try {
    return require('./' + hash + '.json');
  } catch (error) {
    globalThis.gatehouseLoadFailure = error;
    throw error;
  }
}
`;
