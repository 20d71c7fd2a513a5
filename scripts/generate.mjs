// Rewrites the files that are generated from the source: the policy's JSON Schema, the page of built-in rules, and the
// index of program names.

import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'rolldown';

const root = fileURLToPath(new URL('..', import.meta.url));

// Node 20 cannot import TypeScript.
const { output } = await build({
  input: join(root, 'scripts/generated-files.ts'),
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  experimental: { importDefer: true },
  write: false,
  output: { format: 'cjs', codeSplitting: false },
});
const generated = {};
compileFunction(output[0].code, ['exports', 'require'])(generated, createRequire(import.meta.url));

for (const [path, content] of Object.entries(generated.GENERATED_FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
