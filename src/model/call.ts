import type { Platform } from './path.ts';

/** Where a call is made. Paths are in the gate's own form (see `path.ts`) and need not exist. */
export interface Site {
  readonly cwd: string;
  readonly home: string;
  /** The project that the agent was started in. */
  readonly workspace: string;
  readonly platform: Platform;
}

/** A host's modes in which no person is prompted, and which a policy can forbid. */
export const GUARDED_MODES = ['bypass', 'auto'] as const;
export type GuardedMode = (typeof GUARDED_MODES)[number];

/** One tool call, in Claude Code's tool names and input shapes. Host adapters translate to this. */
export interface Call extends Site {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** The host's id for the run that made the call. */
  readonly session?: string;
  /** Set while the host is in its plan mode, where only reads are allowed. */
  readonly planning?: boolean;
  /** Set while the host is in a mode that a policy can forbid. */
  readonly mode?: GuardedMode;
}

const SUBJECT_KEYS = ['command', 'file_path', 'notebook_path', 'url', 'path', 'pattern', 'query'];

/** The text that stands for a call and that spans point into: its command, path or URL, or else the tool's name. */
export function subjectOf({ tool, input }: Pick<Call, 'tool' | 'input'>): string {
  if (tool.startsWith('mcp__')) return tool;
  return SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === 'string') ?? tool;
}
