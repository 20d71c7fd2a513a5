// node phone.mjs FILE plays the person and their phone. FILE holds what `gatehouse alerts pair` showed. Once a call has
// arrived and the project holds a file named `asleep`, it presses Approve, and prints the notification when
// the gate has replied.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

const shown = readFileSync(process.argv[2], 'utf8');
const [server, topic] = [/Server.*(http\S+)/, /Topic.*(gatehouse\S+)/].map((pattern) => shown.match(pattern)[1]);

async function awaitMessage(isWanted) {
  for (; ; await pause(200)) {
    const lines = (await (await fetch(`${server}/${topic}/json?poll=1`)).text()).trim().split('\n');
    const found = lines.map((line) => JSON.parse(line)).find(isWanted);
    if (found) return found;
  }
}

const notification = await awaitMessage(({ actions }) => actions && existsSync('asleep'));
const { url, body } = notification.actions.find(({ label }) => label === 'Approve');
await fetch(url, { method: 'POST', body });
await awaitMessage(({ message }) => message.includes('is approved'));
process.stdout.write(JSON.stringify(notification));
