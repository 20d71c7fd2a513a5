import { dirname, join } from 'node:path';
import { isolatedHome } from './namespace.ts';
import { BIN } from './scratch-home.ts';

/** Listens on the port in `PORT`, or connects to the one in `PEER`, whatever its name and arguments are. */
const SERVER = `#!${process.execPath}
const { PORT, PEER } = process.env;
const ready = () => require('fs').writeFileSync(\`ready.\${process.pid}\`, '');
const net = require('net');
if (PEER) net.connect(PEER, '127.0.0.1', ready);
else net.createServer().listen(PORT, '127.0.0.1', ready);
`;

/** Has the library judge each command for the session `mine`. Only a case's `lookUp` is run. */
const DRIVER = `
const { spawnSync } = require('child_process');
const { createGate } = require(${JSON.stringify(join(dirname(BIN), 'library.cjs'))});
(async () => {
  let asked;
  const gate = createGate({ session: 'mine', env: {}, ask: (_, verdict) => Boolean((asked = verdict)) });
  for (const { command, lookUp } of require('./cases.json')) {
    asked = undefined;
    const decided = await gate.decide({ tool: 'Bash', input: { command } });
    const { decision, effects } = asked ?? decided;
    const printed = lookUp ? spawnSync('bash', { input: lookUp, encoding: 'utf8' }).stdout : '';
    const environments = (printed.match(/\\d+/g) ?? []).flatMap((pid) => {
      try { return require('fs').readFileSync(\`/proc/\${pid}/environ\`, 'utf8'); } catch { return []; }
    });
    const hitsOthers = environments.some((text) => !text.includes('GATEHOUSE_SESSION_ID=mine'));
    console.log(JSON.stringify({ command, decision, effects, hits: environments.length, hitsOthers }));
  }
})();
`;

const FUNCTIONS = `
# mine COMMAND, theirs COMMAND: starts it for the session, or for the person.
mine() { GATEHOUSE_SESSION_ID=mine setsid bash -c "$1 &" > /dev/null 2>&1; }
theirs() { setsid bash -c "$1 &" > /dev/null 2>&1; }
ready() { await "[ \\$(ls ready.* 2> /dev/null | wc -l) = $1 ]"; }
`;

/** Judges commands in private namespaces, once a script has started the processes that they are about. */
export function judgeWithProcesses(
  setup: string,
  cases: readonly (string | { command: string; lookUp: string })[],
  files = {},
) {
  const scratch = isolatedHome({
    ...files,
    'project/server': SERVER,
    'project/driver.cjs': DRIVER,
    'project/cases.json': cases.map((each) => (typeof each === 'string' ? { command: each } : each)),
  });
  scratch.runScript(`${FUNCTIONS}\nchmod +x server\n${setup}\n"$NODE" driver.cjs > verdicts`);
  return scratch.json('verdicts');
}

/** The commands by the decision that they got, in the form of a test's table. */
export function byDecision(verdicts: readonly { command: string; decision: string }[]) {
  const table: Record<string, string[]> = {};
  for (const { command, decision } of verdicts) table[decision] = [...(table[decision] ?? []), command];
  return table;
}
