import { followLinks } from '../../../platform/files.ts';
import { toNative } from '../../../platform/locations.ts';
import { classifierPath } from '../../../state/classifier/folder.ts';

export interface ModelRequest {
  readonly stage: 1 | 2;
  readonly system: string;
  /** The lines that open the prompt, and that a backend may cache. */
  readonly history: readonly string[];
  readonly question: string;
}

export interface ModelReply {
  readonly text: string;
  readonly end: 'complete' | 'cut-off' | 'refused';
  /** Cached ones included. */
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}

/** A reply's `usage`, as the server sent it. */
export type Counts = Readonly<Record<string, unknown>>;

/** Puts one request to a model. It rejects with an error that names the cause and holds no secret. */
export type Backend = (request: ModelRequest) => Promise<ModelReply>;

export interface BackendContext {
  /** The home that holds the gate's state. */
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Fires when the time for the verdict is up. */
  readonly signal: AbortSignal;
}

export function promptOf({ history, question }: ModelRequest): string {
  return [...history, question].join('\n');
}

/** Reads why a reply ended, in the words of Anthropic or OpenAI. Any other reason, such as a tool call, left it unfinished. */
export function endOf(reason: string | null | undefined): ModelReply['end'] {
  if (reason === 'refusal' || reason === 'content_filter') return 'refused';
  return !reason || ['end_turn', 'stop_sequence', 'stop', 'eos'].includes(reason) ? 'complete' : 'cut-off';
}

/** The sum of those of a reply's counts that are numbers. */
export function countOf(...counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (typeof count === 'number' ? count : 0), 0);
}

export function anthropicTokens(usage: Counts | undefined): Pick<ModelReply, 'inputTokens' | 'outputTokens'> {
  return {
    inputTokens: countOf(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
    outputTokens: countOf(usage?.output_tokens),
  };
}

/** Where an agent's CLI runs as the model: an empty folder that no agent may write to. */
export function backendFolder(home: string): string {
  return classifierPath(home, 'empty');
}

/** Such a run has no tools. Should it still make a call, that is held, so posing as one gains nothing. */
export function isBackendRun(home: string, cwd: string): boolean {
  return followLinks(toNative(cwd)) === followLinks(backendFolder(home));
}

export function modelFor(stage: 1 | 2, names: { model?: string; filterModel?: string }): string | undefined {
  return (stage === 1 ? names.filterModel : undefined) ?? names.model;
}
