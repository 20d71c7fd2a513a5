import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../core/util/errors.ts';

/** Kept nowhere else: a browser writes cookies and web storage to files that an agent might read. */
let token = '';

const REFRESH_MS = 2000;

/** Emits `locked` when the server no longer takes this page's token. */
export const access = new EventTarget();

/** Reads from the server or, given a body, acts. It throws the server's own words for a refusal. */
export async function request<Reply>(path: string, body?: object, secret = token): Promise<Reply> {
  const headers = { Authorization: `Bearer ${secret}` };
  const sending = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { headers, ...sending }).catch(() => {
    throw new Error('The console does not answer. Is "gatehouse ui" still running?');
  });
  const reply = await response.json();
  if (response.status === 401 && secret === token) access.dispatchEvent(new Event('locked'));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Trades a link's code for the token. */
export async function open(code: string): Promise<void> {
  ({ token } = await request<{ token: string }>('open', {}, code));
}

export interface QueryState<Reply> {
  /** The last reply, which stays while the next is on its way. */
  readonly data?: Reply;
  readonly error?: string;
  refresh(): void;
}

/** What the server says at a path: kept up to date, unless it is to be read `once`. */
export function useReading<Reply>(path: string, { once = false } = {}): QueryState<Reply> {
  const [state, setState] = useState<{ data?: Reply; error?: string }>({});
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((last) => last + 1);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function read(): Promise<void> {
      const news = await request<Reply>(path).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!isWanted) return;
      setState((last) => ({ ...last, ...news }));
      if (!once) timer = window.setTimeout(read, REFRESH_MS);
    }
    read();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, once, round]);
  return { ...state, refresh };
}

export interface ActionState {
  /** The result of the last action. */
  readonly done?: string;
  readonly error?: string;
  /** Runs an action, which returns a message that says what it did. */
  run(step: () => Promise<string>): Promise<void>;
}

export function useAction(after?: () => void): ActionState {
  const [outcome, setOutcome] = useState<Omit<ActionState, 'run'>>({});
  async function run(step: () => Promise<string>): Promise<void> {
    setOutcome({});
    try {
      setOutcome({ done: await step() });
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
    after?.();
  }
  return { ...outcome, run };
}
