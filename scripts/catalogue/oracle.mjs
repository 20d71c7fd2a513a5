// Runs the `allow` examples of the programs on the PATH, confined, and prints what the gate did not foresee.
// Arguments choose examples by a program's name or a part of their file's path. `--verbose` also lists those that checked nothing.
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { importTypeScript } from '../typescript.mjs';
import { buildCatalogue } from './build.mjs';

const SHOWN = 6;

const { values, positionals } = parseArgs({ options: { verbose: { type: 'boolean' } }, allowPositionals: true });
const { listed } = await buildCatalogue();
const { allExamples, checkExamples, createSandbox } = await importTypeScript(
  fileURLToPath(new URL('../../test/oracle/oracle.ts', import.meta.url)),
);

const examples = allExamples(listed).filter(
  ({ source, names }) =>
    positionals.length === 0 || positionals.some((text) => source.includes(text) || names.includes(text)),
);
const results = [];
await checkExamples(examples, createSandbox(process.env.PATH.split(delimiter)), ({ source, command }, result) => {
  results.push(result);
  const { findings, reason } = result;
  const lines = findings.slice(0, SHOWN);
  if (findings.length > SHOWN) lines.push(`and ${findings.length - SHOWN} more`);
  if (values.verbose && reason) lines.push(`(${reason})`);
  if (lines.length > 0) console.log([`${source}: ${command}`, ...lines].join('\n    '));
});

const programs = new Set(results.flatMap(({ checked }) => checked));
const checked = results.filter((result) => result.checked.length > 0).length;
const failed = results.filter(({ findings }) => findings.length > 0).length;
if (values.verbose) console.log([...programs].sort().join(' '));
console.log(
  `Checked ${checked} examples of ${programs.size} programs. ${results.length - checked} more were not allowed there or did nothing. ${failed} have findings.`,
);
process.exitCode = failed > 0 || checked === 0 ? 1 : 0;
