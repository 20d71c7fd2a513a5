import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { jsonFile } from '../../src/platform/json-file.ts';
import { jsonLog, logRecord } from '../../src/platform/json-lines.ts';
import * as is from '../../src/platform/shape.ts';
import { scratchHome } from '../support/scratch-home.ts';

it.each([
  [is.number, [0, -1.5], ['1', null, Number.POSITIVE_INFINITY]],
  [is.matching(/^\d+$/), ['1'], [1, 'a']],
  [is.optional(is.string), [undefined, ''], [null]],
  [is.nullable(is.boolean), [null, false], [undefined, 0]],
  [is.either(is.array(is.string), is.oneOf('all')), [[], ['a'], 'all'], [[1], 'a', { length: 0 }]],
  [is.record(is.number), [{}, { a: 1 }], [[], null, JSON.parse('{"__proto__":"1"}')]],
  [is.object({ a: is.number }), [{ a: 1, b: 2 }], [{}, { a: '1' }, null]],
  [is.strictObject({ a: is.optional(is.number) }), [{}, { a: 1 }], [{ b: 2 }, { constructor: 1 }, []]],
])('shape %# accepts what fits, and nothing else', (fits, good, bad) => {
  expect([...good, ...bad].filter(fits)).toEqual(good);
});

describe('a JSON file', () => {
  const kind = (ifDamaged) => jsonFile(is.object({ v: is.oneOf(1), name: is.string }), { maxBytes: 50, ifDamaged });

  it('is missing until it is written, and is also read with a byte order mark', () => {
    const { home, write } = scratchHome();
    const path = join(home, 'new/file.json');
    expect(kind('throw').read(path)).toBeUndefined();
    kind('throw').write(path, { v: 1, name: 'é' });
    expect(kind('throw').read(path)).toEqual({ v: 1, name: 'é' });
    expect(kind('throw').read(write('saved.json', '\uFEFF{"v":1,"name":""}\r\n'))).toEqual({ v: 1, name: '' });
  });

  it.each(['', '{"v":1,"na', 'null', '{"v":1}', '{"v":2,"name":""}', `{"v":1,"name":"${'x'.repeat(50)}"}`])(
    'is damaged if it holds %j',
    (content) => {
      const path = scratchHome().write('file.json', content);
      expect(kind('ignore').read(path)).toBeUndefined();
      expect(() => kind('throw').read(path)).toThrow(`${path} is damaged`);
    },
  );
});

describe('a log', () => {
  const kind = (ifDamaged) => jsonLog([logRecord('count', { n: is.number })], { ifDamaged });
  const around = (line: string) =>
    scratchHome().write('log.jsonl', `{"v":1,"type":"count","n":1}\n${line}\n{"v":1,"type":"count","n":2}\n`);

  it.each(['{"v":1,"ty', '[]', '{"v":1,"type":"count"}', '{"v":1,"type":"count","n":"1"}'])(
    'is damaged by %s',
    (line) => {
      const [path, onDamage] = [around(line), vi.fn()];
      expect(kind('skip').read(path, { onDamage })).toMatchObject([{ n: 1 }, { n: 2 }]);
      expect(onDamage).toHaveBeenCalledOnce();
      expect(kind('forget-earlier').read(path)).toMatchObject([{ n: 2 }]);
      expect(() => kind('throw').read(path)).toThrow(`${path} is damaged`);
    },
  );

  it.each(['', '{"v":2,"type":"count"}', '{"v":1,"type":"later"}'])('passes over %j', (line) => {
    const path = around(line);
    kind('throw').append(path, { v: 1, type: 'count', n: 3 });
    expect(kind('throw').read(path)).toMatchObject([{ n: 1 }, { n: 2 }, { n: 3 }]);
    expect(kind('throw').read(path, { last: 1 })).toMatchObject([{ n: 3 }]);
  });

  it('is empty if it is missing, and damaged if something else is in its place', () => {
    const { home, project } = scratchHome();
    expect(kind('throw').read(join(home, 'none'))).toEqual([]);
    expect(() => kind('throw').read(project)).toThrow('is damaged');
  });
});
