import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { build } from 'rolldown';

/** The exports of a TypeScript module, which Node 20 cannot import. */
export async function importTypeScript(file) {
  const { output } = await build({
    input: file,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    experimental: { importDefer: true },
    write: false,
    output: { format: 'cjs', codeSplitting: false },
  });
  const exports = {};
  compileFunction(output[0].code, ['exports', 'require'])(exports, createRequire(import.meta.url));
  return exports;
}
