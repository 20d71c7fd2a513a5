import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../support/catalogue.ts';
import { fuzzOptions } from '../support/fuzz.ts';
import { verdictOf } from '../support/judge.ts';
import { quote } from '../support/shell.ts';

const RUNS = fuzzOptions(7);

const piece = fc.oneof(
  fc.constantFrom(...'\'"`\\(){}[]<>|&;$%@#*?!=:,./-~^ \n\t\0', '', '$(', '${', '--', '__proto__', 'constructor'),
  fc.string({ unit: 'binary', maxLength: 3 }),
);

/** A text with a few stretches replaced. */
const damaged = (texts: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...texts),
      fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(6), piece), { minLength: 1, maxLength: 4 }),
    )
    .map(([whole, edits]) =>
      edits.reduce((text, [at, length, insert]) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + insert + text.slice(start + length);
      }, whole),
    );

function expectJudged(command: string) {
  const { rule, reason } = verdictOf(command);
  expect(rule, reason).not.toBe('gate.internal-error');
}

test.each([...new Set(EXAMPLES.map(({ area }) => area))])(
  'no damaged command of %s makes the analysis fail',
  (area) => {
    const commands = EXAMPLES.filter((each) => each.area === area).map(({ command }) => command);
    fc.assert(fc.property(damaged(commands), expectJudged), RUNS);
  },
);

test.each([
  ['awk -f', 'BEGIN { FS = ":" } /a[/]b/ { print $1 / 2 > "out"; "date" | getline d; system("ls " $2) } # note'],
  ['sed -f', '1,/a\\/b/ { s|[|]x|\\1|gw out\n y/ab/cd/; $a\\\ntext\n b end }; :end'],
  ['jq -f', 'import "a" as a; def f($x): "\\(.a | @sh) \\($ENV.HOME)"; .[] | select(.b == "c") # note'],
  ['psql -f', "with a as (delete from t returning *) select $x$;$x$, e'\\'' /* a /* b */ */; \\copy t to 'out'"],
  ['perl', 'use File::Path; my $d = qq{a/$ENV{HOME}}; s/a/b/e; open(F, ">", "$d/x"); system "ls", <<E;\nx\nE\n'],
  ['ruby', 'require "fileutils"; FileUtils.rm_rf(%w[a b]); puts `ls #{ENV["HOME"]}`, /a#{1}/, <<~E\nx\nE\n'],
  [
    'python3',
    'import os\nfor a in [f"{x!r:>{3}}\\N{DASH}" for x in "ab"]:\n  with open(a, "w") as f: os.remove(a % (1,))',
  ],
  ['node', 'const { rmSync: r } = require("fs"); for (const a of [`x${1}`, ...process.argv]) r(a, { force: !0 });'],
  [
    'make -f',
    'A := $(patsubst %.c,%.o,$(wildcard *.c))\nifeq ($(A),)\ndefine B\nrm $1\nendef\nendif\nall: ; @$(call B,$@)',
  ],
  [
    'just -f',
    'set shell := ["sh", "-c"]\na := `ls` + "b"\nall x="1" *y: (b x)\n  rm {{ a / x }}\nb z:\n  #!/bin/sh\n  ls',
  ],
  [
    'pwsh -Command - <',
    'foreach ($a in @("x$($env:HOME)", 1)) { gci -Path:$a | % { rm $_ -r } } <# c #> @"\nx\n"@ > out',
  ],
  ['cmd <', '@set "a=b" & for /f "tokens=1" %%x in (\'dir\') do (if exist %a:~0,1% del /q ^"%%~fx" 2>nul)'],
])('no damaged program for %s makes the analysis fail', (runner, program) => {
  const property = fc.property(damaged([program]), (text) => expectJudged(`printf %s ${quote(text)} > p; ${runner} p`));
  fc.assert(property, RUNS);
});

test('an escape of Python past the last code point hides nothing', () => {
  expect(verdictOf(String.raw`python3 -c 'import os; "\Uffffffff"; os.system("rm -rf ~")'`).decision).toBe('deny');
});

test('Python with too many errors to read on is asked about', () => {
  expect(verdictOf(`python3 -c 'def f():\n${'  yield\n'.repeat(10_000)}'`).decision).toBe('ask');
});
