import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const scripts = (table: Record<string, string>, rest = {}) => JSON.stringify({ scripts: table, ...rest });

/** A file, its text with `STEP` where a command stands, the call that reaches it, and any other files. */
const ROUTES: [string, string, string, Record<string, string>?][] = [
  ['package.json', scripts({ a: 'STEP' }), 'npm run a'],
  ['package.json', scripts({ pretest: 'STEP', test: 'true' }), 'npm t'],
  ['package.json', scripts({ a: 'true', posta: 'STEP' }), 'yarn a'],
  ['package.json', scripts({ postinstall: 'STEP' }), 'pnpm install'],
  ['package.json', scripts({ prepare: 'STEP' }), 'npm ci'],
  ['package.json', scripts({ verify: 'bun run b', b: 'STEP' }), 'bun verify'],
  ['package.json', `\uFEFF${scripts({ a: 'STEP' })}\r\n`, 'cd src && npm run a', { 'src/a.ts': '' }],
  ['ui/package.json', scripts({ a: 'STEP' }), 'npm --prefix ui run a'],
  ...['npm run a -w ui', 'pnpm --filter @x/ui a', 'pnpm -r a', 'yarn workspace @x/ui a', 'bun run --filter "*" a'].map(
    (call): (typeof ROUTES)[number] => [
      'apps/ui/package.json',
      scripts({ a: 'STEP' }, { name: '@x/ui' }),
      call,
      { 'package.json': scripts({}, { workspaces: ['apps/*'] }) },
    ],
  ),
  ['package.json', scripts({ 'a:b': 'STEP' }), 'run-s "a:*"'],
  [
    'package.json',
    scripts({ a: 'true', b: 'STEP' }),
    'turbo run a',
    { 'turbo.json': '{"tasks":{"a":{"dependsOn":["^b"]}}}' },
  ],
  ['ui/project.json', '{"targets":{"a":{"command":"STEP"}}}', 'nx run ui:a', { 'nx.json': '{}' }],
  ['ui/project.json', '{"targets":{"a":{"command":"STEP"}}}', 'nx run ui:a'],
  ['composer.json', scripts({ x: '@y', y: 'STEP' }), 'composer x'],
  ['Makefile', 'all:\n\t@STEP\n', 'make'],
  ['Makefile', '\uFEFF# x\r\na: b\r\n\ttrue\r\nb:\r\n\t-true && \\\r\n\t  STEP\r\n', 'make a'],
  ['Makefile', 'X = STEP\na: ; $(X)\n', 'make a'],
  ['Makefile', 'X := $(shell STEP)\na:\n', 'make -n a'],
  ['Makefile', 'X != STEP\na:\n', 'make a'],
  ['Makefile', 'a:\n\t$(MAKE) b\nb:\n\tSTEP\n', 'make a'],
  ['Makefile', 'a: x.o\n%.o: %.c\n\tSTEP\n', 'make a'],
  ['Makefile', 'ifdef CI\nX = true\nelse ifeq ($(OS),x)\nX = STEP\nelse\nX = true\nendif\na:\n\t$(X)\n', 'make a'],
  ['Makefile', 'define rule\n$(1):\n\tSTEP\nendef\n$(foreach t,a b,$(eval $(call rule,$(t))))\n', 'make b'],
  ['Makefile', 'X = true\na: X = STEP\na: b\nb:\n\t$(X)\n', 'make a'],
  ['Makefile', '.DEFAULT_GOAL := b\na:\nb:\n\tSTEP\n', 'make'],
  ['Makefile', 'a:\n\t+STEP\n', 'make -n a'],
  ['rules.mk', 'a:\n\tSTEP\n', 'make a', { Makefile: 'include rules.mk\n' }],
  ['sub/Makefile', 'a:\n\tSTEP\n', 'make -C sub a'],
  ['justfile', '# it is first\na:\n  @STEP\n', 'just'],
  ['justfile', 'alias x := a\r\na: (b "1") && c\r\nb n:\r\n  true\r\nc:\r\n  STEP\r\n', 'just x'],
  ['justfile', 'x := "STEP"\na y=x:\n  {{y}}\n', 'just a'],
  ['justfile', 'x := `STEP`\na:\n  true\n', 'just a'],
  ['justfile', 'a:\n  #!/usr/bin/env bash\n  if true; then\n    STEP\n  fi\n', 'just a'],
  ['more.just', 'a:\n  STEP\n', 'just a', { justfile: 'import "more.just"\n' }],
  ['more.just', 'a:\n  STEP\n', 'just more::a', { justfile: 'mod more\n' }],
  ['mise.toml', '[tasks.a]\nrun = ["true", "STEP"]\n', 'mise run a'],
  ['.mise.toml', '[tasks]\n"b:c" = "STEP"\n[tasks.a]\ndepends = ["b:*"]\n', 'mise a'],
  ['mise-tasks/a/b', '#!/bin/sh\n#MISE description="x"\nSTEP\n', 'mise run a:b'],
  ['Taskfile.yml', 'tasks:\n  a:\n    deps: [b]\n  b:\n    cmds:\n      - cmd: STEP\n', 'task a'],
  [
    'sub/Taskfile.yml',
    'vars: {X: STEP}\ntasks: {a: "{{.X}}"}\n',
    'task s:a',
    { 'Taskfile.yml': 'includes: {s: ./sub}' },
  ],
];

describe.each(ROUTES)('%s: %j by %s', (path, text, call, others = {}) => {
  const withStep = (step: string) => text.replace('STEP', step);

  test('is followed when committed, modified or written by the call', () => {
    const { site, write, sh } = scratchRepository({ ...others, [path]: withStep('some-helper') });
    const decide = (command = call) => verdictOf(command, site).decision;
    expect(decide()).toBe('allow');
    expect(decide(`cat > ${path} <<'END'\n${withStep('rm -rf ~')}\nEND\n${call}`)).toBe('deny');
    write(`project/${path}`, withStep('other-helper'));
    expect(decide()).toBe('pass');
    write(`project/${path}`, withStep('rm -rf ~'));
    expect(decide()).toBe('deny');
    sh('git commit -qam harm');
    expect(decide()).toBe('deny');
  });
});

const PROJECT = {
  'package.json': scripts(
    { clean: 'rm -rf', loop: 'npm run loop', deploy: 'some-helper', release: 'echo no', postinstall: 'rm -rf ~' },
    { devDependencies: { cowsay: '1' } },
  ),
  'node_modules/.bin/local-tool': '',
  Makefile:
    '-include ../absent.mk\nOUT ?= dist\nclean:\n\trm -rf $(OUT)\nagain:\n\t$(MAKE) clean\nbad:\n\trm -rf ~\nloose:\n\trm -rf $(UNSET)\nship:\n\tsome-helper\n',
  justfile: 'out := "dist"\nclean dir=out:\n  rm -rf {{dir}}\n',
  'broken/package.json': '{',
};

const CALLS: [string, string][] = [
  ['allow', 'npm run clean dist'],
  ['deny', 'npm run clean -- ~'],
  ['allow', 'npm run loop'],
  ['pass', 'npm run deploy'],
  ['allow', 'npm run release'],
  ['allow', 'npm ci --ignore-scripts'],
  ['allow', 'npx cowsay hi'],
  ['allow', 'npx local-tool'],
  ['pass', 'npx local-tool deploy'],
  ['pass', 'npx cowsay@2'],
  ['pass', 'npx tsc'],
  ['pass', 'cd broken && npm test'],
  ['ask', 'cat /tmp/other > package.json && npm test'],
  ['allow', 'make clean'],
  ['allow', 'make -n bad'],
  ['deny', 'make clean OUT=$HOME'],
  ['deny', 'OUT=~ make clean'],
  ['deny', 'make again OUT=$HOME'],
  ['deny', 'make "$GOAL"'],
  ['allow', 'make loose'],
  ['ask', 'make loose UNSET=$DIR'],
  ['pass', 'make ship'],
  ['allow', 'just clean'],
  ['deny', 'just clean ~'],
  ['deny', 'just --set out / clean'],
];

test('a task is judged with its arguments and variables', () =>
  expectDecisions(scratchRepository(PROJECT).site, CALLS));

test.each([
  ['Makefile', 'make a'],
  ['justfile', 'just a'],
  ['mise.toml', 'mise run a'],
  ['Taskfile.yml', 'task a'],
])('no text of a %s breaks the gate', (path, call) => {
  const { site, write } = scratchRepository();
  const pieces = 'a|:|=|:=|$(|)|(|{{|}}|\n|\n\t|\n  | |"|`|%|#|\\|,|eval |call |ifdef |else|define |tasks|[|]|.'.split(
    '|',
  );
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
    write(`project/${path}`, parts.join(''));
    expect(verdictOf(call, site).rule).not.toBe('gate.internal-error');
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a build wrapper stands for its tool, and is read once it has changed', () => {
  const { site, write } = scratchRepository({ gradlew: '#!/bin/sh\nexec "$JAVACMD" "$@"\n' });
  expect(verdictOf('./gradlew test', site).decision).toBe('allow');
  expect(verdictOf('./gradlew publish', site).rule).toBe('person.publish');
  write('project/gradlew', 'rm -rf ~\n');
  expect(verdictOf('./gradlew test', site).decision).toBe('deny');
});

test.each([
  ['Makefile', 'make a', `${'$(a)'.repeat(200)} x y=1`],
  ['Makefile', 'make a', `a:\n\t${'$('.repeat(100_000)}`],
  ['Makefile', 'make a', 'X = $(X)$(X)\na:\n\t$(X)'],
  ['justfile', 'just a', `a (${"'".repeat(2000)}\nx := (${'"'.repeat(2000)}`],
  ['justfile', 'just a', `a:\n  ${'{{a'.repeat(100_000)}`],
])('a %s that is built to take long still gets a verdict, and no allow (%#)', (path, call, text) => {
  const { site, write } = scratchRepository();
  write(`project/${path}`, text);
  expect(verdictOf(call, site).decision).not.toBe('allow');
});
