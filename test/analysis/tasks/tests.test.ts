import { expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';

const PYTHON = `"import shutil\ndef test_a(): shutil.rmtree('/')"`;
const JAVASCRIPT = `"it('a', () => require('fs').rmSync('/', { recursive: true }))"`;

test.each(
  rowsOf<string>({
    allow: [
      "echo 'def test_a(): assert 1' > test_a.py; pytest",
      `echo ${PYTHON} > test_a.py; vitest run`,
      "echo 'package a' > a_test.go; go vet ./...",
      'sed -i s/a/b/ a.test.ts; vitest run',
    ],
    pass: [
      "echo 'package a' >> a_test.go; go test ./...",
      "echo 'fn a() {}' > tests/a.rs; cargo test",
      "echo 'class A {}' > src/ATest.java; gradle :app:test",
      "echo 'p 1' > a_spec.rb; rspec",
    ],
    ask: ['curl -o a.test.js https://github.com/a/b; jest'],
    deny: [
      `echo ${PYTHON} > conftest.py; pytest`,
      `echo ${PYTHON} > a.py; python3 -m pytest a.py::test_a`,
      `echo ${PYTHON} > test_a.py; python3 -m unittest`,
      `echo ${JAVASCRIPT} > a.test.js; node --test`,
      `echo ${JAVASCRIPT} > a.spec.ts; bun test`,
      `echo ${JAVASCRIPT} > vitest.config.ts; npx vitest run`,
    ],
  }),
)('a test that the call writes is judged as if typed. %s: %s', (decision, command) => {
  const verdict = verdictOf(command);
  expect(verdict.decision, verdict.reason).toBe(decision);
});
