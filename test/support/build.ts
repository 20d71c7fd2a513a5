import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Builds the executable once, before any test file runs. */
export function setup() {
  execFileSync(process.execPath, [fileURLToPath(new URL('../../scripts/build.mjs', import.meta.url))], {
    stdio: 'inherit',
  });
}
