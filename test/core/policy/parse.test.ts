import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendRule } from '../../../src/core/policy/append.ts';
import { parsePolicy } from '../../../src/state/policy/parser.ts';

const parse = (text) => parsePolicy(text, { scope: 'user', file: 'policy.jsonc' });
const texts = (rules) => rules.map(({ text }) => text);

test.each([
  ['"alow": []', 'unknown key "alow"; did you mean "allow"?'],
  ['"protected_branches": []', 'did you mean "protectedBranches"?'],
  ['"permissions": {}', 'unknown key "permissions"; use one of'],
  ['"__proto__": {}', 'unknown key "__proto__"'],
  ['"deny": []', 'the key "deny" appears twice'],
  ['"allow": "Bash"', '"allow" must be a list'],
  ['"allow": [7]', 'a rule is text such as'],
  ['"allow": [""]', 'write a rule as Tool or Tool(pattern)'],
  ['"allow": ["git push"]', 'write a rule as Tool or Tool(pattern)'],
  ['"allow": ["Bash(ls"]', 'write a rule as Tool or Tool(pattern)'],
  ['"allow": ["Bash()"]', 'the brackets are empty'],
  ['"allow": ["bash(ls)"]', 'did you mean "Bash"?'],
  ['"allow": ["Bsh(ls)"]', 'did you mean "Bash"?'],
  ['"allow": ["mcp__*"]', 'name their server'],
  ['"allow": ["WebSearch(cats)"]', 'WebSearch takes no such pattern'],
  ['"ask": ["WebFetch(example.com)"]', 'write it as WebFetch(domain:example.com)'],
  ['"ask": ["WebFetch(domain:https://example.com)"]', 'is not a host name'],
  ['"ask": ["Read(!a)"]', 'cannot be negated'],
  ['"allow": [{"readOnly": true}]', 'needs at least one of'],
  ['"allow": [{"host": "a", "readonly": true}]', 'did you mean "readOnly"?'],
  ['"allow": [{"host": "a", "host": "b"}]', 'the key "host" appears twice'],
  ['"allow": [{"host": "a", "readOnly": "yes"}]', 'in "readOnly": expected true or false, but found "yes"'],
  ['"allow": [{"program": "git push"}]', 'write Bash(git push *)'],
  ['"allow": [{"effect": "raed"}]', 'did you mean "read"?'],
  ['"allow": [{"effect": ["read", "wrte"]}]', 'did you mean "write"?'],
  ['"allow": [{"effect": []}]', 'the list is empty'],
  ['"allow": [{"host": "a", "expires": "01/02/2030"}]', 'expected a date such as 2030-01-31'],
  ['"allow": [{"host": "a", "expires": "2030-02-30"}]', '2030-02-30 is not a real date'],
  ['"ask": [{"host": "a", "readOnly": true}]', 'write "readOnly": false'],
  ['"disable": ["floor.gate-files"]', 'is on the floor, and cannot be switched off'],
  ['"disable": ["person.publsh"]', 'did you mean "person.publish"?'],
  ['"unknown": "Ask"', 'did you mean "ask"?'],
  ['"programs": [{}]', '"names" is missing'],
  ['"programs": [{"names": ["a"], "commands": {"reed": []}}]', 'did you mean "read"?'],
  ['"programs": [{"names": ["a"], "examples": {"a up": "read"}}]', '"a up" comes out as unknown, not read'],
  ['"programs": [{"names": ["a"], "examples": {"up": "read"}}]', 'must start with a'],
  ['"classifier": {"backend": "command"}', '"command" is missing'],
  ['"classifier": "claude"', 'expected an object such as'],
  ['"classifier": {"backend": "Claude"}', 'did you mean "claude"?'],
  ['"classifier": {"model": "m"}', 'in "backend": it is missing'],
  ['"classifier": {"backend": "openai", "model": "m", "url": "http://example.com"}', 'expected an https URL'],
  ['"managedOnly": true', 'belongs in the managed policy'],
  ['"ask": ["Read" "Edit"]', 'a comma is missing'],
  ['"ask": [“Read”]', 'straight double quotes'],
  ['"ask": ["Read(C:\\keys)"]', 'a backslash in quotes must be doubled'],
  ['"ask": ["Read(C:\\temp\\new)"]', 'a backslash in quotes must be doubled'],
  ['"ask": ["Read(caf\uFFFD)"]', 'not UTF-8'],
])('%s is reported with its line, and loses no deny rule', (member, message) => {
  const { problems, rules } = parse(`{\r\n  "deny": ["Bash(curl *)"], // why\r\n  ${member}\r\n}`);
  expect(problems[0]).toEqual({ file: 'policy.jsonc', line: 3, message: expect.stringContaining(message) });
  expect(texts(rules.deny)).toEqual(['Bash(curl *)']);
});

test.each([
  '{"deny": ["Bash(", "Read"]}',
  '{"deny": ["Read"',
  '{"deny": ["Read"], "deny": []}',
  '{"Deny": ["Read"]}',
  '{"deny": "Read"}',
  '{"allow": [oops], "deny": ["Read"]}',
])('the deny rule of %s is kept', (text) => {
  const { problems, rules } = parse(text);
  expect(problems).not.toEqual([]);
  expect(texts(rules.deny)).toEqual(['Read']);
});

test.each(['', '// nothing yet\n', '{}', '{ /* none */ "deny": [], }'])('%j is an empty policy', (text) => {
  expect(parse(text)).toMatchObject({ problems: [], rules: { deny: [], ask: [], allow: [] } });
});

test('stray spaces around a value are dropped', () => {
  expect(parse('{"protectedBranches": [" live "]}').settings.protectedBranches).toEqual(['live']);
});

test('a rule knows its line and its end', () => {
  const [rule] = parse('{"allow": [\n\n{"host": "a", "expires": "2030-01-31T02:00+02:00"}]}').rules.allow;
  expect(rule).toMatchObject({ line: 3, expires: Date.UTC(2030, 0, 31) });
});

test('no cut or stray text makes the parser throw', () => {
  const whole = '{"deny":["Read([a-z]*)",{"host":"a","effect":["read"]}],"programs":[{"names":["a"]}],"unknown":"ask"}';
  const damage = fc.property(fc.nat(whole.length), fc.nat(8), fc.string({ maxLength: 3 }), (at, length, stray) => {
    expect(() => parse(whole.slice(0, at) + stray + whole.slice(at + length))).not.toThrow();
  });
  fc.assert(damage, { seed: 1, numRuns: 2000 });
});

test.each([
  ['', '{\n  "allow": [\n    "Read"\n  ]\n}\n'],
  ['// mine', '// mine\n{\n  "allow": [\n    "Read"\n  ]\n}\n'],
  ['{\n\t"allow": [\n\t\t"Edit" // a, b\n\t]\n}', '{\n\t"allow": [\n\t\t"Edit", // a, b\n\t\t"Read"\n\t]\n}'],
  ['{\r\n  "ask": [], // x\r\n}', '{\r\n  "ask": [], // x\r\n  "allow": [\r\n    "Read"\r\n  ]\r\n}'],
])('appending to %j keeps its comments and its style', (before, after) => {
  expect(appendRule(before, 'allow', 'Read')).toBe(after);
});
