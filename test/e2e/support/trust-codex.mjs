// Records the person's trust in every hook, with the keys and hashes that Codex itself gives.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const codex = spawn(process.argv[2], ['app-server'], { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);

send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
for await (const line of createInterface({ input: codex.stdout })) {
  const { id, result } = JSON.parse(line);
  if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [process.cwd()] } });
  if (id !== 2) continue;
  for (const { key, currentHash } of result.data[0].hooks) {
    const entry = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
    appendFileSync(`${process.env.HOME}/.codex/config.toml`, entry);
  }
  codex.kill();
}
