import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { renderUnicodeCompact } from 'uqr';
import { isLoopback } from '../../core/address.ts';
import { phoneTopic } from '../../core/alert.ts';
import { messageOf } from '../../core/util/errors.ts';
import { startListener } from '../../gate/recovery/alerts/raise.ts';
import { publish } from '../../gate/recovery/phone/ntfy.ts';
import { answerableRequests } from '../../gate/recovery/phone/offers.ts';
import { objectionToAnswers } from '../../gate/recovery/phone/pairing.ts';
import { attempt } from '../../platform/files.ts';
import { currentHome } from '../../platform/locations.ts';
import { forgetPairing, type Pairing, readPairing, savePairing } from '../../state/alerts/phone.ts';
import { loadHomePolicy } from '../../state/policy/files.ts';
import { confirm, field, print, requireTerminal } from './terminal.ts';

/** White on black, whatever the terminal's own colours are. */
const [QR_COLOURS, RESET] = ['\x1b[97;40m', '\x1b[0m'];

export async function pairPhone(options: { readonly server: string }): Promise<void> {
  requireTerminal('gatehouse alerts pair');
  const home = currentHome();
  const objection = objectionToAnswers(loadHomePolicy(home));
  if (objection) throw new Error(`No phone can be paired, as ${objection}.`);
  const server = serverAt(options.server);
  print(
    `Alerts and waiting calls will go through ${server.origin}, with their secrets redacted.`,
    'Whoever runs that server can read them, and can press their buttons as you can.',
    ...(readPairing(home) ? ['The phone that is paired now will get no more, and its buttons will stop working.'] : []),
  );
  if (!(await confirm('Pair a phone?'))) throw new Error('Nothing was paired.');

  const pairing: Pairing = {
    v: 1,
    server: server.origin,
    alertTopic: phoneTopic(randomBytes(16).toString('hex')),
    answerTopic: phoneTopic(randomBytes(16).toString('hex')),
    key: randomBytes(32).toString('hex'),
  };
  await publish(pairing, { title: 'Gatehouse', message: `This phone is paired with ${hostname()}.` }).catch((error) => {
    throw new Error(`Nothing was paired: ${messageOf(error)}.`);
  });
  savePairing(home, pairing);
  if (answerableRequests(home).length > 0) startListener(home);

  const link = `ntfy://${server.host}/${pairing.alertTopic}${server.protocol === 'http:' ? '?secure=false' : ''}`;
  const code = renderUnicodeCompact(link, { border: 4 }).split('\n');
  print(
    '',
    ...code.map((line) => QR_COLOURS + line + RESET),
    '',
    'Install the ntfy app. On Android, scan this code. Elsewhere, subscribe in the app to:',
    field('Server', pairing.server),
    field('Topic', pairing.alertTopic),
    'A first message waits there. The topic is a password, and is not shown again: clear this screen.',
  );
}

export function unpairPhone(): void {
  const home = currentHome();
  const wasPaired = readPairing(home) !== undefined;
  forgetPairing(home);
  print(wasPaired ? 'The phone gets no more alerts, and its buttons do nothing.' : 'No phone is paired.');
}

/** The message leaves out what was typed, which may hold a password. */
function serverAt(typed: string): URL {
  const url = attempt(() => new URL(typed.includes('://') ? typed : `https://${typed.trim()}`));
  const isPrivate = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (url && isPrivate && url.href === `${url.origin}/`) return url;
  throw new Error('--server takes an https URL, or an http URL on loopback, with no user name and no path.');
}
