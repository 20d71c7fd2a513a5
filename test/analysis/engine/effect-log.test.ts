import { expect, test } from 'vitest';
import { Budget } from '../../../src/analysis/engine/budget.ts';
import { EffectLog } from '../../../src/analysis/engine/effect-log.ts';
import { type Effect, LOCAL } from '../../../src/core/effect.ts';

function inert(program: string): Effect {
  const invocation = { program, args: [], cwd: '/', place: LOCAL };
  return { kind: 'inert', place: LOCAL, span: { start: 0, end: 0 }, invocation, definiteOnly: false };
}

test('a recording sees and rewrites only what came after its start, and a replacement keeps its place', () => {
  const log = new EffectLog(new Budget(() => false));
  const first = inert('a');
  log.add(first);
  const outer = log.record();
  log.add(inert('b'));
  const inner = log.record();
  log.add(inert('c'));
  inner.rewrite(({ invocation }) => inert(invocation.program.toUpperCase()));
  log.replace(first, inert('z'));
  expect(outer.effects()).toEqual([inert('b'), inert('C')]);
  expect(log.soFar).toEqual([inert('z'), inert('b'), inert('C')]);
});
