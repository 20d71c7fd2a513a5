import { join } from 'node:path';
import { PLATFORM } from '../../src/platform/locations.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { scratchHome } from './scratch-home.ts';

const GIT_CONFIG =
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n';

/** A scratch home whose project is a repository, with `files` in its first commit. */
export function scratchRepository(files: Record<string, string> = { 'a.txt': 'a\n' }) {
  const scratch = scratchHome({ '.gitconfig': GIT_CONFIG });
  const { home, project } = scratch;
  const site = { home, workspace: project, cwd: project, platform: PLATFORM };

  /** Runs set-up commands in the project. */
  function sh(script: string) {
    const { status, stdout, stderr } = scratch.spawn('sh', ['-ec', script]);
    if (status !== 0) throw new Error(`${script}: ${stderr}`);
    return stdout.trim();
  }

  for (const [path, content] of Object.entries(files)) scratch.write(join('project', path), content);
  sh('git init -q && git add -A && git commit -qm first');
  return {
    ...scratch,
    site,
    sh,
    at: (path: string) => join(project, path),
    /** The facts as a new call would see them. */
    repository: (path = '.') => createMachine(site).repository(join(project, path)),
  };
}
