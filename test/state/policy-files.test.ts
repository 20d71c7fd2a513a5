import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import { render } from '../../src/core/render.ts';
import { judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { loadPolicy, requireOwnRules } from '../../src/state/policy/files.ts';
import { trust } from '../../src/state/policy/trust.ts';
import { scratchHome } from '../support/scratch-home.ts';

const [MANAGED, USER, PROJECT] = ['managed.jsonc', '.config/gatehouse/policy.jsonc', 'project/.gatehouse/policy.jsonc'];
const LOOSE = {
  allow: ['Bash(bd *)'],
  disable: ['person.publish'],
  notSecret: ['.env'],
  programs: [{ names: ['bd'] }],
  classifier: { backend: 'command', command: ['judge'] },
};

function world(files = {}) {
  const scratch = scratchHome(files);
  const site = { home: scratch.home, cwd: scratch.project, workspace: scratch.project, platform: 'linux' };
  const load = (more = {}) => loadPolicy({ ...site, ...more }, join(scratch.home, MANAGED));
  return {
    ...scratch,
    site,
    load,
    trustProject: () => trust(scratch.home, join(scratch.home, PROJECT), scratch.read(PROJECT)),
    verdict: (more) =>
      render(judge({ ...site, tool: 'mcp__crm__sync', input: {}, ...more }, load(), createMachine(site)).verdict),
  };
}

test('with no file, the defaults hold', () => {
  expect(world().load()).toEqual(DEFAULT_POLICY);
});

test('trusting and importing are refused where they would change nothing', () => {
  const { site, write } = world();
  expect(() => requireOwnRules(site, write(MANAGED, { deny: ['Bash'] }))).not.toThrow();
  expect(() => requireOwnRules(site, write(MANAGED, { managedOnly: true }))).toThrow('only source of rules');
});

test.each([MANAGED, USER, PROJECT])('a deny in %s wins over an allow in every scope', (file) => {
  const allow = ['mcp__crm'];
  const files = { [MANAGED]: { allow }, [USER]: { allow }, [PROJECT]: { allow } };
  expect(world(files).verdict().decision).toBe('allow');
  const { trustProject, verdict } = world({ ...files, [file]: { allow, deny: ['mcp__crm__sync'] } });
  trustProject();
  expect(verdict()).toMatchObject({ decision: 'deny', rule: 'policy.deny', reason: expect.stringContaining(file) });
});

test('a rule ends when it expires', () => {
  const until = (expires) => world({ [USER]: { deny: [{ program: 'mcp__crm__sync', expires }] } }).verdict().rule;
  expect(until('2999-01-01')).toBe('policy.deny');
  expect(until('2001-01-01')).not.toBe('policy.deny');
});

describe('a project policy', () => {
  test('can only tighten until it is trusted', () => {
    const tight = { ask: ['Edit'], unknown: 'ask', protectedBranches: ['live'] };
    expect(world({ [PROJECT]: { ...LOOSE, ...tight } }).load()).toEqual({
      ...DEFAULT_POLICY,
      ask: [expect.objectContaining({ text: 'Edit', scope: 'project' })],
      unknown: 'ask',
      riskierPrograms: LOOSE.programs,
      protectedBranches: [...DEFAULT_POLICY.protectedBranches, 'live'],
    });
  });

  test('is trusted by its exact content, in its own place', () => {
    const { load, trustProject, write, read, project, home } = world({ [PROJECT]: LOOSE });
    trustProject();
    expect(load()).toMatchObject({ allow: [{ text: 'Bash(bd *)' }], notSecret: [join(project, '.env')] });
    write('copy/.gatehouse/policy.jsonc', read(PROJECT));
    expect(load({ workspace: join(home, 'copy') }).allow).toEqual([]);
    write(PROJECT, `${read(PROJECT)} `);
    expect(load().allow).toEqual([]);
  });

  test('holds in a subfolder, but not in another repository below it', () => {
    const { load, project } = world({ [PROJECT]: { deny: ['Edit'] }, 'project/a/b/x': '', 'project/c/.git/HEAD': '' });
    expect(load({ workspace: join(project, 'a/b') }).deny).toHaveLength(1);
    expect(load({ workspace: join(project, 'c') }).deny).toEqual([]);
  });
});

describe('the managed policy', () => {
  test('fixes the settings that it names', () => {
    const managed = { unknown: 'ask', disable: [], notSecret: [], classifier: { backend: 'none' } };
    const programs = [{ names: ['bd'], otherwise: 'deploy' }];
    const { load, trustProject } = world({
      [MANAGED]: { ...managed, programs },
      [USER]: { ...LOOSE, unknown: 'pass' },
      [PROJECT]: LOOSE,
    });
    trustProject();
    expect(load()).toEqual({
      ...DEFAULT_POLICY,
      unknown: 'ask',
      programs,
      riskierPrograms: programs,
      allow: expect.any(Array),
    });
  });

  test('keeps what it declares to be production', () => {
    const production = { hosts: ['*.eu.example.com'] };
    const loose = { production: { except: { hosts: ['*'] } }, disable: ['person.production'] };
    const policy = world({ [MANAGED]: { production }, [USER]: loose }).load();
    expect(policy.production).toEqual({ declared: [production, {}], exempt: [] });
    expect([...policy.disabled]).toEqual([]);
  });

  test('keeps its protected branches protected', () => {
    const disable = ['person.protected-branch', 'person.publish'];
    const { load } = world({ [MANAGED]: { protectedBranches: ['live'] }, [USER]: { disable } });
    expect([...load().disabled]).toEqual(['person.publish']);
  });

  test('can be the only source of rules', () => {
    const { load } = world({ [MANAGED]: { managedOnly: true }, [USER]: { ...LOOSE, deny: ['Edit'] }, [PROJECT]: '{' });
    expect(load()).toEqual({ ...DEFAULT_POLICY, managedOnly: true });
  });

  test('can forbid a mode', () => {
    const { verdict } = world({ [MANAGED]: { forbidModes: ['bypass'] }, [USER]: { allow: ['mcp__crm'] } });
    expect(verdict({ mode: 'bypass' })).toMatchObject({
      decision: 'deny',
      layer: 'floor',
      rule: 'floor.forbidden-mode',
    });
    expect(verdict({ mode: 'auto' }).decision).toBe('allow');
    expect(verdict().decision).toBe('allow');
  });
});

describe('a file that cannot be used', () => {
  test.each([
    ['too large', (file, write) => write(file, ' '.repeat(2 ** 20 + 1)), 'over the limit of 1 MiB'],
    ['UTF-16', (file, write) => write(file, Buffer.from('\uFEFF{}', 'utf16le')), 'not UTF-8'],
    ['too deep', (file, write) => write(file, '['.repeat(100_000)), 'nested too deeply'],
    ['a folder', (_, __, path) => mkdirSync(path), 'not a regular file'],
    ['a pipe', (_, __, path) => execFileSync('mkfifo', [path]), 'not a regular file'],
    ['a dead link', (_, __, path) => symlinkSync('nowhere', path), 'cannot be read (ENOENT)'],
  ])('makes every call ask if it is %s', (_, spoil, cause) => {
    const { home, write, verdict } = world({ [USER]: { allow: ['mcp__crm'] } });
    spoil(MANAGED, write, join(home, MANAGED));
    expect(verdict()).toMatchObject({
      decision: 'ask',
      rule: 'policy.invalid',
      reason: expect.stringContaining(cause),
    });
  });

  test('is not one with a byte order mark', () => {
    expect(world({ [USER]: '\uFEFF{"deny": ["mcp__crm"]}' }).load()).toMatchObject({
      problems: [],
      deny: [{ line: 1 }],
    });
  });
});
