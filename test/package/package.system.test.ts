import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AGENT_SDK, requireAgentSdk } from '../e2e/support/agent-sdk.ts';
import { startUi } from '../support/console.ts';
import { hookHome } from '../support/hook.ts';
import { IS_REQUIRED } from '../support/prerequisites.ts';
import { SYSTEM_PATH } from '../support/scratch-home.ts';
import { copySources, ROOT, run, SLOW_MS } from './support.ts';

let copy: ReturnType<typeof copySources>;
let tarball: string;

beforeAll(() => {
  copy = copySources();
  tarball = copy.pack();
}, SLOW_MS);
afterAll(() => copy.remove(), SLOW_MS);

describe('the packed library', () => {
  /** A project with the examples, and the package unpacked in it. The bundles need no other package. */
  function consumer() {
    const scratch = hookHome({ 'project/package.json': { type: 'module' }, 'project/.env': 'TOKEN=x' });
    const folder = join(scratch.project, 'node_modules/gatehouse');
    mkdirSync(folder, { recursive: true });
    run(folder, 'tar', '-xzf', tarball, '--strip-components=1');
    cpSync(join(ROOT, 'examples'), scratch.project, { recursive: true });
    function node(...args: string[]) {
      const { status, stdout, stderr } = scratch.spawn(process.execPath, args);
      expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: '' });
      return stdout;
    }
    function compile(...args: string[]) {
      symlinkSync(join(ROOT, 'node_modules/@types'), join(folder, '../@types'));
      const flags = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--module', 'nodenext', '--types', 'node'];
      node(join(ROOT, 'node_modules/.bin/tsc'), ...flags, ...args);
    }
    return { ...scratch, folder, node, compile };
  }

  test('does nothing when it is imported, and shows only its API', () => {
    const { node, write, home } = consumer();
    const script = `
      const state = () => JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.eventNames().map(String),
        process.env, process.argv, process.exitCode, process.getActiveResourcesInfo().filter((kind) => !/Req/.test(kind))]);
      const before = state();
      const names = Object.keys(await import('gatehouse')).filter((name) => !['default', 'module.exports'].includes(name));
      const isSame = state() === before;
      const inside = await import('gatehouse/dist/cli.cjs').catch((error) => error.code);
      console.log(JSON.stringify({ isSame, names, inside }));`;
    const file = write('project/import.mjs', script);
    const files = () => readdirSync(home, { recursive: true });
    const before = files();
    const names = ['DeniedError', 'createGate'];
    expect(JSON.parse(node(file))).toEqual({ isSame: true, names, inside: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
    expect(files()).toEqual(before);
    expect(node('-p', "typeof require('gatehouse').createGate")).toBe('function\n');
  });

  test('guards its own files and not those of its host, even if that bundles it', () => {
    const { node, write, project } = consumer();
    const paths = [
      'node_modules/gatehouse/dist/library.cjs',
      'node_modules/gatehouse/package.json',
      'dist/app.cjs',
      'main.js',
    ];
    const script = `for (const file_path of ${JSON.stringify(paths)}) require('gatehouse').createGate()
      .check({ tool: 'Write', input: { file_path, content: '' } }).then(({ layer }) => console.log(layer === 'floor'));`;
    const host = write('project/host.cjs', script);
    expect(node(host)).toBe('true\ntrue\nfalse\nfalse\n');
    const outfile = join(project, 'dist/app.cjs');
    buildSync({ entryPoints: [host], outfile, bundle: true, platform: 'node', logLevel: 'error' });
    expect(node(outfile)).toMatch(/false\nfalse\n$/);
  });

  test('holds the MCP SDK in the bundle of the proxy alone', () => {
    const dist = join(consumer().folder, 'dist');
    const holdsSdk = (name: string) =>
      readFileSync(join(dist, name), 'utf8').includes('notifications/roots/list_changed');
    expect(readdirSync(dist).filter((name) => name.endsWith('.cjs') && holdsSdk(name))).toEqual(['mcp.cjs']);
  });

  test('needs no other package, and holds the licences of those that it bundles', () => {
    const { folder } = consumer();
    expect(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).dependencies).toBeUndefined();
    const notices = readFileSync(join(folder, 'dist/NOTICES.txt'), 'utf8');
    // One of the hook, one of the page, and one that only another package brings in.
    for (const name of ['unbash', 'preact', '@lezer/lr']) {
      expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(\\w+\\)\\n\\n.*Licen[cs]e`, 'm'));
    }
    expect(notices).not.toMatch(/^vitest /m);
  });

  test('runs the example that wraps tools', () => {
    expect(consumer().node('wrap-tools.mjs').trim().split('\n')).toEqual([
      expect.stringMatching(/^Ran, and got \d+ characters/),
      expect.stringContaining('layer floor'),
      expect.stringMatching(/Rule person\.merge asks.*gatehouse approve/),
    ]);
  });

  test('has declarations that take right use and refuse wrong use', () => {
    const { compile, write } = consumer();
    const source = `import { createGate } from 'gatehouse';
      const count = createGate().wrap('Count', (input: { text: string }) => input.text.length);
      export const length: Promise<number> = count({ text: '' });
      // @ts-expect-error
      count({ text: 1 });
      // @ts-expect-error
      createGate().check({ tool: 'Bash' });`;
    compile('wrap-tools.mjs', write('project/typed.ts', source), write('project/typed.cts', source));
  });

  test("has declarations that fit the Claude Agent SDK's", (context) => {
    requireAgentSdk(context);
    const { compile, folder } = consumer();
    symlinkSync(join(AGENT_SDK, '..'), join(folder, '../@anthropic-ai'));
    compile('--skipLibCheck', 'claude-agent.mjs');
  });
});

describe('installed by npm', () => {
  test.for(['a tarball', 'a git URL'])(
    'from %s, it checks, installs, hooks and serves the console',
    { timeout: SLOW_MS },
    async (way, { skip }) => {
      skip(!IS_REQUIRED, 'needs the npm registry: set GATEHOUSE_E2E=required');
      const scratch = hookHome();
      const tools = mkdtempSync(join(copy.sources, '../tools-'));
      writeFileSync(join(tools, 'package.json'), '{}');
      const source = way === 'a tarball' ? tarball : `git+${pathToFileURL(copy.sources)}`;
      run(tools, 'npm', 'install', '--prefer-offline', '--no-audit', source);
      const { packages } = JSON.parse(readFileSync(join(tools, 'package-lock.json'), 'utf8'));
      expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
      expect(Object.keys(packages).filter((name) => !packages[name].optional)).toEqual(['', 'node_modules/gatehouse']);

      const env = { PATH: `${join(process.execPath, '..')}:${SYSTEM_PATH}` };
      const bin = join(tools, 'node_modules/.bin/gatehouse');
      const gatehouse = (...args: string[]) => scratch.spawn(bin, args, { env });
      const python = `python3 -c "print(open('.env').read())"`;
      expect(JSON.parse(gatehouse('check', '--json', python).stdout)).toMatchObject({
        decision: 'deny',
        layer: 'floor',
      });
      expect(gatehouse('install', 'claude', '--yes')).toMatchObject({ status: 0 });
      expect(JSON.stringify(scratch.settings())).toContain(join(tools, 'node_modules/gatehouse/dist'));
      const hook = scratch.installedHook();
      expect(['ls', 'cat ~/.ssh/id_rsa'].map((command) => hook(scratch.bash(command)).decision)).toEqual([
        'allow',
        'deny',
      ]);
      expect(gatehouse('mcp', '--', 'cat')).toMatchObject({ status: 0 });

      const { link, send } = await startUi(scratch, bin);
      const assets = (await send('/', undefined, {})).body.match(/(?<=(?:src|href)=")[^"]+/g) ?? [];
      expect(assets).toContain('/main.js');
      for (const asset of assets) expect((await send(asset, undefined, {})).status, asset).toBe(200);
      const opened = await send('/api/open', {}, { Authorization: `Bearer ${new URL(link).hash.slice(1)}` });
      const activity = await send('/api/activity', undefined, {
        Authorization: `Bearer ${JSON.parse(opened.body).token}`,
      });
      expect(JSON.parse(activity.body).rows).toMatchObject([{ decision: 'deny' }, { subject: 'ls' }]);
    },
  );
});
