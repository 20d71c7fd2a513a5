// Rewrites the files that are generated from the source: the policy's JSON Schema and the page of built-in rules.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

// Node 20 cannot import TypeScript.
const { outputFiles } = await build({
  entryPoints: [join(root, 'scripts/generated-files.ts')],
  bundle: true,
  write: false,
  format: 'esm',
  platform: 'node',
});
const { GENERATED_FILES } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

for (const [path, content] of Object.entries(GENERATED_FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
