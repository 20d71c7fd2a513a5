import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SLOW_MS = 600_000;
const LEFT_OUT = ['.git', 'coverage', 'dist', 'node_modules', 'test'];

export function run(cwd: string, program: string, ...args: string[]) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** A repository with the checkout's sources as they are now. Packing builds, so it must not happen where other tests run. */
export function copySources() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-package-')));
  const sources = join(folder, 'sources');
  mkdirSync(sources);
  for (const name of readdirSync(ROOT).filter((entry) => !LEFT_OUT.includes(entry))) {
    cpSync(join(ROOT, name), join(sources, name), { recursive: true });
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Sources']]) run(sources, 'git', ...args);

  function pack() {
    symlinkSync(join(ROOT, 'node_modules'), join(sources, 'node_modules'));
    return join(folder, run(sources, 'npm', 'pack', '--silent', '--pack-destination', folder).trim());
  }
  return { sources, pack, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
