import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

/** The exports of a TypeScript module, which Node 20 cannot import. */
export async function importTypeScript(file) {
  const { outputFiles } = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  const bundle = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(bundle, createRequire(import.meta.url));
  return bundle.exports;
}
