import { setTimeout as pause } from 'node:timers/promises';
import defer * as lockfile from 'proper-lockfile';
import { MINUTE_MS } from '../../../core/text/units.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { changeExchange, listenerLock, type Pairing, readExchange, readPairing } from '../../../state/alerts/phone.ts';
import { loadHomePolicy } from '../../../state/policy/files.ts';
import { takeAnswer } from './answer.ts';
import { publish, subscribe } from './ntfy.ts';
import { answerableRequests, closeOffers, sendOffers, watchRequests } from './offers.ts';
import { answeringPhone, objectionToAnswers } from './pairing.ts';

const POLL_MS = 500;
/** After the last call has stopped waiting, so that Halt still works just after Approve. */
const LINGER_MS = 5 * MINUTE_MS;
const LONGEST_RETRY_MS = 30_000;
/** The retries outlast the lock of a listener that was killed. */
const LOCK = { realpath: false, update: 1000, stale: 4000, retries: { retries: 5, factor: 1, minTimeout: 1000 } };

/** Sends the waiting calls to the phone and takes its answers, until none waits. It returns if another process does that. */
export async function listen(home: string): Promise<void> {
  const pairing = answeringPhone(home, loadHomePolicy(home));
  if (!pairing) return;
  const ending = new AbortController();
  const lockfilePath = listenerLock(home);
  const release = await lockfile
    .lock(lockfilePath, { ...LOCK, lockfilePath, onCompromised: () => ending.abort() })
    .catch(() => undefined);
  if (!release) return;

  const receiving = receive(home, pairing, ending.signal);
  try {
    await send(home, pairing, ending.signal);
  } finally {
    ending.abort();
    await receiving;
    await release().catch(() => {});
  }
  // A hook starts no listener while one holds the lock, and a lock can be lost while the machine sleeps.
  if (answerableRequests(home).length > 0) await listen(home);
}

async function send(home: string, pairing: Pairing, stop: AbortSignal): Promise<void> {
  let [lastWaiting, nextTry, failures] = [Date.now(), 0, 0];
  const waitingNow = watchRequests(home);
  while (!stop.aborted && answeringPhone(home, loadHomePolicy(home))?.key === pairing.key) {
    const waiting = waitingNow();
    closeOffers(home, waiting);
    if (waiting.length > 0) lastWaiting = Date.now();
    else if (Date.now() - lastWaiting > LINGER_MS) return;
    if (Date.now() >= nextTry) {
      const failure = await sendOffers(home, pairing, waiting).then(() => undefined, messageOf);
      if (failure !== readExchange(home).failure) changeExchange(home, { failure });
      failures = failure ? failures + 1 : 0;
      nextTry = failure ? Date.now() + retryMs(failures) : 0;
    }
    await pause(POLL_MS);
  }
  // Or else a button that is pressed while answers are forbidden would count once they are allowed again.
  if (objectionToAnswers(loadHomePolicy(home))) closeOffers(home, []);
}

/** Each connection goes on from the last message that was read, so an outage loses no answer that the server still has. */
async function receive(home: string, pairing: Pairing, stop: AbortSignal): Promise<void> {
  for (let failures = 0; !stop.aborted; failures++) {
    const connected = Date.now();
    try {
      for await (const { id, message = '' } of subscribe(pairing, readExchange(home).cursor, stop)) {
        if (readPairing(home)?.key !== pairing.key) return;
        const outcome = await takeAnswer(home, pairing, message);
        changeExchange(home, { cursor: id });
        if (outcome) await publish(pairing, { title: 'Gatehouse', message: outcome }).catch(() => {});
      }
    } catch {
      // The server is tried again for as long as a call waits.
    }
    if (Date.now() - connected > LONGEST_RETRY_MS) failures = 0;
    await pause(retryMs(failures), undefined, { signal: stop }).catch(() => {});
  }
}

function retryMs(failures: number): number {
  return Math.min(1000 * 2 ** failures, LONGEST_RETRY_MS);
}
