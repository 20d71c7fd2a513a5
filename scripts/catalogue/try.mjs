// Checks the catalogue and runs the examples of the files whose path holds one of the arguments, or of all.
// With `-`, it prints the decision and effects of each line of standard input instead. Nothing is executed.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { importTypeScript } from '../typescript.mjs';
import { buildCatalogue } from './build.mjs';

const wanted = process.argv.slice(2);
const { listed } = await buildCatalogue().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
const { mismatch, outcomeOf } = await importTypeScript(fileURLToPath(new URL('examples.ts', import.meta.url)));

if (wanted[0] === '-') {
  for (const command of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
    const { verdict, labels } = outcomeOf(command);
    console.log(
      `${JSON.stringify(command)}: ${JSON.stringify([verdict.decision, ...labels].join(' '))}, // ${verdict.reason}`,
    );
  }
} else {
  const examples = listed
    .filter(({ file }) => wanted.length === 0 || wanted.some((text) => file.includes(text)))
    .flatMap(({ file, entry }) => Object.entries(entry.examples ?? {}).map((example) => [file, example]));
  const failures = examples.flatMap(([file, example]) => mismatch(...example).map((text) => `${file}: ${text}`));
  console.log([...failures, `${examples.length - failures.length} of ${examples.length} examples hold`].join('\n'));
  process.exitCode = failures.length > 0 || examples.length === 0 ? 1 : 0;
}
