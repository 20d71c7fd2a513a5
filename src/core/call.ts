import type { Platform } from './paths/path.ts';

/** Where a call is made. Paths are portable paths (see `paths/path.ts`) and need not exist. */
export interface Site {
  readonly cwd: string;
  readonly home: string;
  /** The project that the agent was started in. */
  readonly workspace: string;
  readonly platform: Platform;
}

/** A host's modes in which no person is prompted, and which a policy can forbid. */
export const PERMISSIVE_MODES = ['bypass', 'auto'] as const;
export type PermissiveMode = (typeof PERMISSIVE_MODES)[number];

/** One tool call, in Claude Code's tool names and input shapes. Host adapters translate to this. */
export interface Call extends Site {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** The host's id for the run that made the call. */
  readonly session?: string;
  /** Set while the host is in its plan mode, where only reads are allowed. */
  readonly planning?: boolean;
  /** Set while the host is in a mode that a policy can forbid. */
  readonly mode?: PermissiveMode;
  /** Set if the tool's own server, or the host, wants a person to see this call. */
  readonly needsPerson?: boolean;
  /** The command line of the tool's MCP server, if the gate itself starts that. */
  readonly server?: readonly string[];
  /** Set if the host lets the agent send input to a running process without passing that input to a hook. */
  readonly typesUnseen?: boolean;
}

export type ToolUse = Pick<Call, 'tool' | 'input'>;

/** A host's call that does the work of several, such as a patch. Its input lists them as `calls`, and it gets one verdict. */
export const BATCH = 'Batch';

/** The calls of a batch that `readCall` has read, or else the call itself. */
export function partsOf<Whole extends ToolUse>(call: Whole): Whole[] {
  if (call.tool !== BATCH) return [call];
  return (call.input.calls as ToolUse[]).map(({ tool, input }) => ({ ...call, tool, input }));
}

const SUBJECT_KEYS = ['command', 'file_path', 'notebook_path', 'url', 'path', 'pattern', 'query'];

/** The text that stands for a call and that spans point into: its command, path or URL, or else the tool's name. */
export function subjectOf({ tool, input }: ToolUse): string {
  if (tool.startsWith('mcp__')) return tool;
  if (tool === BATCH && Array.isArray(input.calls)) return input.calls.map(subjectOfPart).join('\n');
  const key = SUBJECT_KEYS.find((each) => typeof input[each] === 'string');
  return key === undefined ? tool : (input[key] as string);
}

/** `part` may be malformed, because `check --batch` also shows the lines that are not valid calls. */
function subjectOfPart(part: Partial<ToolUse> | null): string {
  return part?.tool === BATCH ? BATCH : subjectOf({ tool: String(part?.tool), input: Object(part?.input) });
}
