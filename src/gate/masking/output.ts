import { type Call, partsOf } from '../../core/call.ts';
import { isRecord } from '../../core/read-call.ts';

/** Which results are the output of a command, and where in them the text is. */

const SHELL_TOOLS = ['Bash', 'PowerShell', 'Monitor', 'BashOutput', 'TaskOutput', 'KillShell', 'TaskStop'];
/** Logs, and the files in which hosts keep a background job's output or an output that is too long to show. */
const OUTPUT_FILE = /\.(?:log(?:\.\d+)?|out|output)$|[/\\-]tool-(?:results|outputs?)(?:[/\\-]|$)|^\/var\/log\//;
/** Fields that a host checks or acts on, and that hold no output. */
const STRUCTURAL_KEY = /(?:type|path|id|mode|status)$/i;

export function isOutputFile(path: unknown): boolean {
  return typeof path === 'string' && OUTPUT_FILE.test(path);
}

export function showsOutput(call: Call): boolean {
  return partsOf(call).some(
    ({ tool, input }) =>
      SHELL_TOOLS.includes(tool) || (['Read', 'Grep'].includes(tool) && isOutputFile(input.file_path ?? input.path)),
  );
}

/** A result from a hook's payload, in the same shape, with each text in it changed. */
export function withTexts(result: unknown, change: (text: string) => string): unknown {
  if (typeof result === 'string') return result && change(result);
  if (Array.isArray(result)) return result.map((item) => withTexts(item, change));
  if (!isRecord(result)) return result;
  return Object.fromEntries(
    Object.entries(result).map(([key, item]) => [key, STRUCTURAL_KEY.test(key) ? item : withTexts(item, change)]),
  );
}
