import type { Environment } from '../../core/environment.ts';
import type { Notice, Observation } from '../../core/observation.ts';
import type { Decision } from '../../core/verdict.ts';
import type { Origin } from '../../gate/gate.ts';

export type Payload = Readonly<Record<string, unknown>>;

/** What a hook knows beside its payload. Paths are native. */
export interface HookContext {
  readonly home: string;
  readonly env: Environment;
  /** The settings file that `install` put this hook in. */
  readonly settings?: string;
  /** Identifies this hook, as a host may call the gate through several: a user's, a plugin's and a managed one. */
  readonly name?: string;
  /** The id of the process that started the hook. */
  readonly caller?: number;
  /** The folder in which the host started the hook. */
  readonly folder?: string;
  /** Set if the host lets this hook wait for the person: for how many seconds. */
  readonly waitSeconds?: number;
}

export interface Answer {
  readonly decision: Decision;
  /** For the agent on a deny, and for the person on an ask. */
  readonly message: string;
  /** For the person. */
  readonly warning?: string;
  /** News for the agent that is not about this call. */
  readonly forAgent?: string;
  /** Set on an allow that is routine only because secrets in the output get masked. */
  readonly needsMasking?: boolean;
}

/** Turns an answer into what the host reads on standard output. */
export type ReplyFormatter = (answer: Answer) => string;

export type HostOrigin = Omit<Origin, 'host'>;

interface Answerable {
  readonly origin: HostOrigin;
  readonly reply: ReplyFormatter;
}

/** A hook event, in the gate's terms. */
export type HostEvent =
  /** `call` is in the form that the gate takes, and not yet validated. */
  | (Answerable & { readonly kind: 'call'; readonly call: unknown })
  /** The host would prompt for a call that the gate has let through, and takes an answer in the person's place. */
  | (Answerable & { readonly kind: 'permission'; readonly call: unknown })
  /** The host is about to load settings under which it would stop calling the gate. */
  | (Answerable & { readonly kind: 'unwiring'; readonly cause: string })
  | {
      readonly kind: 'observation';
      readonly observation: Observation;
      readonly origin: HostOrigin;
      reply(notice: Notice): string;
    }
  | { readonly kind: 'other' };

/** Translates between one host's hook protocol and the gate. It decides nothing. */
export interface Adapter {
  readonly host: string;
  /** Throws `BadInput` if the payload names no event. */
  read(payload: Payload, context: HookContext): HostEvent;
  /** For a payload whose event cannot be told. */
  readonly fallbackReply: ReplyFormatter;
}
