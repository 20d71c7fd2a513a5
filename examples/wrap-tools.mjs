// Puts the gate before an agent's own tool functions. Run it with: node examples/wrap-tools.mjs
import { readFile } from 'node:fs/promises';
import { createGate, DeniedError } from 'gatehouse';

const gate = createGate();

const read = gate.wrap(
  (path) => ({ tool: 'Read', input: { file_path: path } }),
  (/** @type {string} */ path) => readFile(path, 'utf8'),
);
const merge = gate.wrap('mcp__forge__merge_pull_request', (/** @type {{ number: number }} */ { number }) => {
  return `Pretended to merge pull request ${number}`;
});

for (const step of [() => read('package.json'), () => read('.env'), () => merge({ number: 7 })]) {
  try {
    console.log(`Ran, and got ${(await step()).length} characters.`);
  } catch (error) {
    if (!(error instanceof DeniedError)) throw error;
    console.log(error.message);
  }
}
