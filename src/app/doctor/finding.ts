/** One thing that `doctor` saw. A `problem` means that calls are not judged as they should be; a `warning` is advice. */
export interface Diagnosis {
  /** A stable id, shared by the findings on one topic. */
  readonly topic: string;
  readonly status: 'ok' | 'warning' | 'problem';
  readonly text: string;
  /** On all but `ok`. */
  readonly fix?: string;
}

export const ok = (topic: string, text: string): Diagnosis => ({ topic, status: 'ok', text });
export const warning = (topic: string, text: string, fix: string): Diagnosis => ({
  topic,
  status: 'warning',
  text,
  fix,
});
export const problem = (topic: string, text: string, fix: string): Diagnosis => ({
  topic,
  status: 'problem',
  text,
  fix,
});
