import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutComments } from '../../../src/analysis/strip-comments.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { NOWHERE } from '../../support/judge.ts';
import { quote } from '../../support/shell.ts';

function bare(command: string, tool = 'Bash') {
  const call = { ...NOWHERE, tool, input: { command } };
  return withoutComments(call, createMachine(NOWHERE), DEFAULT_POLICY).call.input.command;
}

test.each([
  ['ls # why', 'ls'],
  ['# why\nls\n  # more "\npwd', '\nls\n\npwd'],
  ['a && # why\n b', 'a &&\n b'],
  ['x=(a # why\n b)', 'x=(a\n b)'],
  ['echo "$(ls # why\n)"', 'echo "$(ls\n)"'],
  ['echo $( # why\n ls)', 'echo $(\n ls)'],
  ['cat <<END # why\n# data\nEND', 'cat <<END\n# data\nEND'],
  ["sh <<'END'\nls # why\nEND", "sh <<'END'\nls\nEND"],
  ['bash -c "ls # why $(rm z) not"', 'bash -c "ls # $(rm z) "'],
  ["frob '# why'; sh -c 'ls # why'", "frob '# why'; sh -c 'ls'"],
  [`node -e 'typeof/* why */a; b("//c") // why'`, `node -e 'typeof a; b("//c")'`],
  [`python3 -c 'a("#b") # why\rc()'`, `python3 -c 'a("#b")\rc()'`],
  [`psql -c "delete /* why */ from t where a = '--b' -- why"`, `psql -c "delete  from t where a = '--b'"`],
])('drops the comments of %j', (source, expected) => expect(bare(source)).toBe(expected));

test.each([
  "eval 'frob # why'",
  "sudo -u app -E env -i A=1 timeout -s KILL 5 bash -euo pipefail -c 'frob # why'",
  "ssh -p 22 logs-1 'frob # why'",
  'ssh logs-1 frob \\# why',
  "ssh logs-1 <<'END'\n# why\nfrob\nEND",
  'ssh logs-1 "sh -c \\"frob # why, it\'s \\\\\\"why\\\\\\"\\""',
  "docker exec -it web sh -c 'frob # why'",
  "kubectl exec web -- sh -c 'frob # why'",
  "find . -exec sh -c 'frob # why' \\;",
  "echo a | xargs -n 1 sh -c 'frob # why'",
  "trap 'frob # why' EXIT",
  `code='frob # why'; sh -c "$code"`,
  `export CODE='frob # why'; sh -c 'eval "$CODE"'`,
  `note='why not'; eval "frob # see $note"`,
  'sh -c "frob $1 # why $USER why"',
  "printf 'frob # why\\npwd' | sh",
  "cat > go.sh <<'END'\n# why\nfrob\nEND\nsh go.sh",
  "tee go.py <<'END'\nfrob() # why\nEND\npython3 go.py",
  `python3 - <<END\nimport os # why\nos.system("frob # why")\nEND`,
  `node -e "require('child_process').execSync('frob # why') // why"`,
  "cat > go.ts <<'END'\nconst a: number = frob(); // why\nEND\nnpx tsx go.ts",
  "ruby -e 'frob # why'",
  "perl -e '# why\nfrob'",
  "awk '# why\n{ frob() }' a",
  "pwsh -c 'frob <# why #> a # why'",
])('no comment is left in %j', (source) => expect(bare(source)).toMatch(/^(?!.*why).*frob/s));

test.each([
  ['frob <# why\nnot #> a "#b" # why', 'frob  a "#b"'],
  ["Invoke-Expression 'frob # why'", "Invoke-Expression 'frob'"],
  ["bash -c 'frob # why'", "bash -c 'frob'"],
])('in PowerShell, %j becomes %j', (source, expected) => expect(bare(source, 'PowerShell')).toBe(expected));

test.each([
  'echo "# a" \'# b\' c#d \\# $# ${#x} ${x#y}; rm z',
  'echo $((16#ff)); ((x = 2#1)); for ((i = 2#1; i < 3; i++)); do rm z; done',
  '[[ a =~ b#c ]] && rm z',
  'a[2#1]=b#c; rm z',
  'function a#b { rm z; }; for x in a#b; do :; done',
  'case a in a#b) rm z;; esac',
  'cat <<a#b; rm z\nx\na#b',
  'sh <<END\n# $(rm z)\nEND',
  'echo `echo \\`a\\` b#c; rm z`',
  'echo "unclosed # a',
  "frob sh -c 'a # b'",
  "sh <<'END'\n#!/bin/sh\nls\nEND",
  'm=wipe; sh -c ": # $m"; frob "$m"',
  'm=wipe; sh -c ": # $m"; frob <<< "$m"',
  'm=wipe; sh -c ": # $m"; echo "$m" | frob',
  'm=wipe; sh -c ": # $m"; echo "$m" >> ~/.bashrc',
  'export m=wipe; sh -c ": # $m"; frob',
])('keeps all of %j', (source) => expect(bare(source)).toBe(source));

test('code that reads like a comment elsewhere in the call stays', () => {
  expect(bare(`eval ": #"" '; frob all"; echo '# '; frob all`)).toMatch(/echo '# '; frob all$/);
});

test('a comment goes, and the code stays, under any nesting', () => {
  const wrappers = fc.constantFrom('sh -c', 'eval', 'ssh -q logs-1', 'sudo -n bash -c', 'docker exec web sh -c');
  const property = fc.property(fc.array(wrappers, { maxLength: 4 }), (layers) => {
    const source = layers.reduce((code, layer) => `${layer} ${quote(code)} # why's that`, "frob '#kept' # why");
    expect(bare(source)).toMatch(/^(?!.*(?:why|that)).*frob.*#kept/s);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});
