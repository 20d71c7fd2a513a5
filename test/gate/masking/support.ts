import { prepareHook } from '../../../src/adapters/hosts/prepare.ts';
import { scratchHome } from '../../support/scratch-home.ts';

type Files = Parameters<typeof scratchHome>[0];

/** A scratch home in which Claude Code calls the hook. */
export function maskingHome(files: Files = {}, env: Record<string, string> = {}, options: string[] = []) {
  const scratch = scratchHome(files);
  const { home, project } = scratch;

  async function send(fields: object, host = 'claude') {
    const payload = Buffer.from(JSON.stringify({ session_id: 's1', cwd: project, ...fields }));
    return JSON.parse((await prepareHook([host, '--home', home, ...options], env).answer(payload)) || '{}');
  }

  const after = (tool_name: string, tool_input: object, tool_response: unknown) =>
    send({ hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response });

  /** What the model gets of a command's output. */
  async function shown(stdout: string, command = 'kubectl describe pod web'): Promise<string> {
    const reply = await after('Bash', { command }, { stdout, stderr: '', interrupted: false });
    return reply.hookSpecificOutput?.updatedToolOutput?.stdout ?? stdout;
  }

  return { ...scratch, send, after, shown };
}
