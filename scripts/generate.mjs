// Rewrites the files that are generated from the source: the JSON Schemas, the page of built-in rules, and the
// index of program names.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildCatalogue } from './catalogue/build.mjs';
import { importTypeScript } from './typescript.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

// The source imports the built catalogue.
await buildCatalogue();
const { GENERATED_FILES } = await importTypeScript(join(root, 'scripts/generated-files.ts'));

for (const [path, content] of Object.entries(GENERATED_FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
