import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'rolldown';

/** Runs a script in several processes at once, and gives what each printed. It imports from `src/`, and knows its number as `worker`. */
export async function runAtOnce(count: number, folder: string, script: string) {
  const outfile = join(folder, 'worker.cjs');
  const input = fileURLToPath(new URL('../../src/worker.js', import.meta.url));
  const source = `const worker = Number(process.argv[2]);\n${script}`;
  await build({
    input,
    plugins: [
      { name: 'script', resolveId: (id) => (id === input ? id : null), load: (id) => (id === input ? source : null) },
    ],
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    experimental: { importDefer: true },
    output: { file: outfile, format: 'cjs', codeSplitting: false },
  });
  const runs = Array.from({ length: count }, (_, worker) =>
    promisify(execFile)(process.execPath, [outfile, String(worker)], { env: {} }),
  );
  return (await Promise.all(runs)).map(({ stdout }) => stdout.trim());
}
