import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { type Effect, LOCAL, type Place, type Provenance } from '../../../src/core/effect.ts';
import { TOKEN } from '../../../src/core/text/holes.ts';
import { locationsOf, PLATFORM } from '../../../src/platform/locations.ts';
import { openMarks } from '../../../src/state/session/marks.ts';
import { loadMemory } from '../../../src/state/session/memory.ts';
import { adopt, rememberProvenance } from '../../../src/state/session/provenance.ts';
import { runAtOnce } from '../../support/concurrency.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const HOUR = 60 * 60 * 1000;

function writeOf(path: string, provenance: Provenance = 'downloaded', place: Place = LOCAL): Effect {
  return {
    kind: 'write',
    mode: 'replace',
    target: { path, real: path, zone: 'workspace', roles: [] },
    provenance,
    place,
    span: { start: 0, end: 0 },
    invocation: { program: 'curl', args: [], cwd: '/', place },
    definiteOnly: false,
  };
}

/** Paths are relative to the home. */
function scratchMarks() {
  const scratch = scratchHome();
  const { home, project } = scratch;
  const site = { home, workspace: project, cwd: project, platform: PLATFORM };
  return {
    ...scratch,
    site,
    mark: (path: string, provenance?: Provenance, place?: Place) =>
      rememberProvenance(home, site, [writeOf(join(home, path), provenance, place)]),
    of: (path: string, workspace = 'project') =>
      loadMemory(home, { ...site, workspace: join(home, workspace) }).provenance(join(home, path)),
  };
}

function shiftClock(ms: number) {
  vi.setSystemTime(vi.getRealSystemTime() + ms);
}

afterEach(() => vi.useRealTimers());

describe('a mark', () => {
  test('takes in its path and all below, also through a link', () => {
    const { mark, of, write, home } = scratchMarks();
    mark('project/tool');
    mark('project/tool/copy', 'credential');
    symlinkSync(write('project/tool/run.sh', ''), join(home, 'link'));
    const paths = ['project/tool', 'project/tool/a/b', 'link', 'project/tool/copy', 'project/tools', 'project'];
    expect(paths.map((path) => of(path))).toEqual([
      'downloaded',
      'downloaded',
      'downloaded',
      'credential',
      undefined,
      undefined,
    ]);
  });

  test("is not left by a write to another machine's files", () => {
    const { mark, of } = scratchMarks();
    mark('tool', 'downloaded', { kind: 'ssh', name: 'host' });
    expect(of('tool')).toBeUndefined();
  });

  test('does not hold against the workspace that it brought', () => {
    const { mark, of } = scratchMarks();
    mark('clone');
    mark('clone/app/later.sh');
    expect([of('clone/app/a', 'clone'), of('clone/app/a', 'clone/app')]).toEqual([undefined, undefined]);
    expect([of('clone/app/later.sh', 'clone/app'), of('clone/b', 'clone/app')]).toEqual(['downloaded', 'downloaded']);
  });

  test.each([
    [0, 'downloaded'],
    [HOUR, undefined],
    [-2 * HOUR, undefined],
  ])('on the workspace itself, made %i ms after a file arrives, leaves that file %s', (ms, expected) => {
    const { mark, of, write } = scratchMarks();
    write('project/setup.sh', '');
    shiftClock(ms);
    mark('project');
    expect(of('project/setup.sh')).toBe(expected);
  });

  test('on a shared folder does not hold against a workspace that was unpacked there', () => {
    const { mark, of, write } = scratchMarks();
    mark('.');
    write('unpacked/run.sh', '');
    expect([of('unpacked/run.sh'), of('unpacked/run.sh', 'unpacked')]).toEqual(['downloaded', undefined]);
  });

  test.each([`part-${TOKEN}.sh`, 'part-*.sh'])('on %j takes in the names that fit', (name) => {
    const { mark, of, write } = scratchMarks();
    mark(`project/${name}`);
    const paths = ['project/part-1.sh', 'project/part-1.py', 'project/mine.sh'];
    for (const path of paths) write(path, '');
    expect(paths.map((path) => of(path))).toEqual(['downloaded', undefined, undefined]);
  });

  test('is dropped after a day if its path is gone', () => {
    const { mark, of, write, home, site } = scratchMarks();
    mark('gone');
    mark('kept');
    write('kept', '');
    loadMemory(home, site, 'today');
    expect(of('gone')).toBe('downloaded');
    shiftClock(25 * HOUR);
    loadMemory(home, site, 'tomorrow');
    expect([of('gone'), of('kept')]).toEqual([undefined, 'downloaded']);
  });
});

describe('the store', () => {
  test('keeps one mark for a path, and refuses more paths than its limit', () => {
    const { mark, home, site } = scratchMarks();
    mark('tool');
    mark('tool');
    const many = Array.from({ length: 10_000 }, (_, index) => writeOf(join(home, String(index))));
    expect(() => rememberProvenance(home, site, many)).toThrow('no more than 10000 paths');
    expect(openMarks(home).all()).toHaveLength(1);
  });

  test('keeps a damaged mark in force until its path is adopted', () => {
    const { mark, of, home } = scratchMarks();
    mark('tool');
    mark('copy', 'credential');
    for (const { file } of openMarks(home).all()) writeFileSync(file, '{"v":');
    expect([of('tool/a'), of('copy'), of('other')]).toEqual(['downloaded', 'credential', undefined]);
    adopt(home, join(home, 'tool'));
    expect(of('tool/a')).toBeUndefined();
  });

  test('does not pass for empty when it cannot be read', () => {
    const { of, write } = scratchMarks();
    write('.local/state/gatehouse/provenance', 'junk');
    expect(() => of('tool')).toThrow('should be a folder');
  });

  test('loses no mark to hooks that run at once', async () => {
    const { of, home, root, site } = scratchMarks();
    await runAtOnce(
      8,
      root,
      `import { rememberProvenance } from './state/session/provenance.ts';
       const [home, site, effect] = ${JSON.stringify([home, site, writeOf('')])};
       const writeOf = (name) => ({ ...effect, target: { real: home + '/' + name } });
       for (let i = 0; i < 20; i++) rememberProvenance(home, site, [writeOf('same'), writeOf(worker + '-' + i)]);`,
    );
    expect(readdirSync(locationsOf(home).provenance)).toHaveLength(161);
    expect([of('same'), of('7-19')]).toEqual(['downloaded', 'downloaded']);
  });
});

describe('adopt', () => {
  test('clears downloads at and below a path, but no copy of a credential', () => {
    const { mark, of, runOnTerminal } = scratchMarks();
    mark('project/tool');
    mark('project/tool/inner');
    mark('project/tool/copy', 'credential');
    expect(runOnTerminal(['adopt', 'tool/'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Adopted') });
    expect([of('project/tool/inner'), of('project/tool/copy')]).toEqual([undefined, 'credential']);
  });

  test('takes one part of a download, until that is downloaded again', () => {
    const { mark, of, home } = scratchMarks();
    mark('tool');
    expect(adopt(home, join(home, 'tool/part'))).toBe(true);
    expect([of('tool/part/a'), of('tool/other')]).toEqual([undefined, 'downloaded']);
    shiftClock(1000);
    mark('tool');
    expect(of('tool/part/a')).toBe('downloaded');
  });

  test('needs a terminal, and a path that is marked', () => {
    const { mark, of, run, runOnTerminal } = scratchMarks();
    mark('project/tool');
    expect(run(['adopt', 'tool'])).toMatchObject({ status: 1, stderr: expect.stringContaining('needs a terminal') });
    expect(runOnTerminal(['adopt', 'tol'])).toMatchObject({ status: 1, stdout: expect.stringContaining('Nothing at') });
    expect(of('project/tool')).toBe('downloaded');
  });
});
