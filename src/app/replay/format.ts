import type { Call } from '../../core/call.ts';

export type TranscriptRow = Readonly<Record<string, unknown>>;

/** A call that a row records. */
export interface RecordedCall extends Pick<Call, 'planning' | 'mode' | 'needsPerson' | 'typesUnseen'> {
  /** In the form that the gate takes, and not yet validated. */
  readonly call: unknown;
  /** The same in each copy of the row, as when a session is forked. */
  readonly stamp?: string;
}

/**
 * Reads the rows of one file in order, and passes over those of other formats.
 * `opaque` stands for a call that the row does not spell out, or that no hook would see.
 */
export type RowReader = (row: TranscriptRow) => (RecordedCall | 'opaque')[];

export function stampOf(id: unknown, time: unknown): string | undefined {
  return typeof id === 'string' && typeof time === 'string' ? `${id} ${time}` : undefined;
}
