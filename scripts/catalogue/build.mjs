// Builds the module `#catalogue` in two forms. In the hook and the command line it is an index of names, which loads a compact JSON file
// from dist/catalogue/ for each entry that a call needs. `all.mjs` there holds every entry, for whatever imports the source.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importTypeScript } from '../typescript.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'dist/catalogue');
const HASH_LENGTH = 10;

const ID = '\0catalogue';

/** Returns the entries, each with its file, and a plugin that gives the bundler the index. */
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
  const loadFromText = `const TEXTS = ${texts};\nconst load = (hash) => JSON.parse(TEXTS[hash]);\n`;
  writeFileSync(join(folder, 'all.mjs'), index + loadFromText);
  const plugin = {
    name: 'catalogue',
    resolveId: (id) => (id === '#catalogue' ? ID : null),
    load: (id) => (id === ID ? index + LOAD_FROM_FILE : null),
  };
  return { listed, plugin };
}

/** The names are one string, which costs a hook far less to load than an object. No program's name holds a slash. */
function indexOf(programs, secrets) {
  const names = programs.flatMap(({ names, hash }) => names.map((name) => ` /${name}/${hash}`)).join('');
  return `const NAMES = ${JSON.stringify(names)};
const loaded = new Map();
export const entryNamed = (name) => {
  const start = loaded.has(name) || name.includes('/') ? -1 : NAMES.indexOf(' /' + name + '/');
  if (start >= 0) loaded.set(name, load(NAMES.substr(start + name.length + 3, ${HASH_LENGTH})));
  return loaded.get(name);
};
export const SECRET_PLACES = ${JSON.stringify(secrets)};
`;
}

/** The hook's loader answers this `require`, and ends the process if the file is missing or damaged. */
const LOAD_FROM_FILE = "const load = (hash) => require('../catalogue/' + hash + '.json');\n";
