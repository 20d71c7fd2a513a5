import { blocksOf } from '../../adapters/hosts/claude/transcript.ts';
import { isRecord } from '../../core/read-call.ts';
import { type RowReader, stampOf } from './format.ts';

/** Claude Code's transcripts. A row's `cwd` follows the agent's `cd`, so the first is taken for the workspace. */
export function claudeRows(): RowReader {
  let workspace: string | undefined;
  return ({ type, cwd, message, timestamp }) => {
    if (typeof cwd === 'string' && cwd !== '') workspace ??= cwd;
    if (type !== 'assistant' || !isRecord(message)) return [];
    return blocksOf(message.content)
      .filter((block) => block.type === 'tool_use')
      .map(({ id, name, input }) => ({
        call: { tool: name, input, cwd: cwd ?? workspace, workspace },
        stamp: stampOf(id, timestamp),
      }));
  };
}
