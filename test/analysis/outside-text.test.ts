import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isLiteral, SECRET, TOKEN, withoutHolesIn } from '../../src/core/text/holes.ts';
import { expectDecisions } from '../support/decisions.ts';
import { rowsOf, verdictOf } from '../support/judge.ts';
import { scratchRepository } from '../support/repository.ts';

test('no hole is left in data, and nothing else changes', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', SECRET, TOKEN, '__proto__') });
  const data = fc.anything({
    key: fc.constantFrom('a', '__proto__', `b${SECRET}`),
    values: [text, fc.integer(), fc.constant(null)],
  });
  const property = fc.property(data, (value) => {
    const json = JSON.stringify(value);
    expect(JSON.stringify(withoutHolesIn(value))).toBe(json.replace(/[\uFDD0-\uFDD7]/g, '\uFFFD'));
    if (isLiteral(json)) expect(withoutHolesIn(value)).toBe(value);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

/** Each prints the character, which would count as printing a secret if it passed for that hole. */
const ROUTES: Record<string, (character: string, hex: string) => string> = {
  'the command': (character) => `echo ${character}`,
  'a quoted escape': (_, hex) => `echo $'\\u${hex}'`,
  printf: (_, hex) => `printf '\\u${hex}'`,
  zsh: (_, hex) => `zsh -c "echo \\$'\\u${hex}'"`,
  Python: (_, hex) => `python3 -c 'print("\\u${hex}")'`,
  JavaScript: (_, hex) => `node -e 'console.log("\\u{${hex}}")'`,
  PowerShell: (_, hex) => `pwsh -c 'echo "\`u{${hex}}"'`,
  'encoded PowerShell': (character) => `pwsh -enc ${Buffer.from(`echo '${character}'`, 'utf16le').toString('base64')}`,
  JSON: (_, hex) => `cat > package.json <<'E'\n{"scripts":{"a":"echo \\u${hex}"}}\nE\nnpm run a`,
  YAML: (_, hex) => `cat > Taskfile.yml <<'E'\ntasks:\n  a: "echo \\u${hex}"\nE\ntask a`,
  TOML: (_, hex) => `cat > mise.toml <<'E'\n[tasks]\na = "echo \\U0000${hex}"\nE\nmise run a`,
  tmux: (_, hex) => `tmux send-keys 'echo ' 0x${hex} Enter`,
};

test.each(Object.entries(ROUTES))("a hole's character in %s is a character like any other", (_, route) => {
  expect(verdictOf(route(SECRET, 'FDD3')).rule).toBe(verdictOf(route('\u4E00', '4E00')).rule);
});

test("a hole's character in a file is a character like any other", () => {
  const { site, write } = scratchRepository();
  write('project/a.sh', `echo ${SECRET}\n`);
  expectDecisions(site, rowsOf({ allow: ['sh a.sh'] }));
});

test("a hole's character in a name hides neither a link nor what a folder holds", () => {
  const { site, write } = scratchRepository();
  write(`project/links/a`, '');
  write(`project/twins/${SECRET}`, '');
  write(`project/keys/${TOKEN}/.env`, 'API_TOKEN=abcdef0123456789abcdef\n');
  for (const name of [`links/${TOKEN}`, `twins/${TOKEN}`])
    symlinkSync(join(site.home, '.ssh/id_rsa'), join(site.workspace, name));
  expectDecisions(site, rowsOf({ deny: [`cat links/${TOKEN}`, 'cat links/*', 'cat keys/*/.env', 'grep -r "" keys'] }));
  expect(verdictOf(`cat twins/${TOKEN}`, site).decision).not.toBe('allow');
});
