import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';

/** Runs a script in several processes at once, and gives what each printed. It imports from `src/`, and knows its number as `worker`. */
export async function runAtOnce(count: number, folder: string, script: string) {
  const outfile = join(folder, 'worker.cjs');
  buildSync({
    stdin: {
      contents: `const worker = Number(process.argv[2]);\n${script}`,
      resolveDir: fileURLToPath(new URL('../../src', import.meta.url)),
    },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  const runs = Array.from({ length: count }, (_, worker) =>
    promisify(execFile)(process.execPath, [outfile, String(worker)], { env: {} }),
  );
  return (await Promise.all(runs)).map(({ stdout }) => stdout.trim());
}
