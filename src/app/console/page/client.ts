import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../core/util/errors.ts';
import { currentToken, setToken } from './token.ts';

const REFRESH_MS = 2000;

/** Reads from the server or, given a body, acts. It throws the server's own words for a refusal. */
export async function request<Reply>(path: string, body?: object, secret = currentToken()): Promise<Reply> {
  const headers = { Authorization: `Bearer ${secret}` };
  const sending = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { headers, ...sending }).catch(() => {
    throw new Error('The console does not answer. Is "gatehouse ui" still running?');
  });
  const reply = await response.json();
  if (response.status === 401 && secret === currentToken()) setToken('');
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

export interface QueryState<Reply> {
  /** The last reply, which stays while the next is on its way. */
  readonly data?: Reply;
  readonly error?: string;
  /** Reads again now. Replies to earlier readings are dropped. */
  refresh(): Promise<void>;
}

/** What the server says at a path: kept up to date, unless it is to be read `once`. */
export function useReading<Reply>(path: string, { once = false } = {}): QueryState<Reply> {
  const [state, setState] = useState<{ data?: Reply; error?: string }>({});
  const refresh = useRef(async () => {});
  useLayoutEffect(() => {
    let [latest, timer, isWanted] = [0, 0, true];
    async function read(): Promise<void> {
      clearTimeout(timer);
      const round = ++latest;
      const news = await request<Reply>(path).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!isWanted || round !== latest) return;
      setState((last) => ({ ...last, ...news }));
      if (!once) timer = window.setTimeout(read, REFRESH_MS);
    }
    refresh.current = read;
    read();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, once]);
  return { ...state, refresh: () => refresh.current() };
}

export interface ActionState {
  readonly isBusy?: boolean;
  /** The result of the last action. */
  readonly done?: string;
  readonly error?: string;
  /** Runs an action, which may return a message that says what it did. */
  run(step: () => Promise<string | undefined>): Promise<void>;
}

/** An action is busy until `refresh` has brought what it changed. */
export function useAction(refresh: () => Promise<void>): ActionState {
  const [outcome, setOutcome] = useState<Omit<ActionState, 'run'>>({});
  async function run(step: () => Promise<string | undefined>): Promise<void> {
    setOutcome({ isBusy: true });
    const result = await step().then(
      (done) => ({ done }),
      (error) => ({ error: messageOf(error) }),
    );
    await refresh();
    setOutcome(result);
  }
  return { ...outcome, run };
}
