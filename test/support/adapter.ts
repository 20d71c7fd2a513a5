import { prepareHook } from '../../src/adapters/hosts/prepare.ts';
import { readVerdicts } from '../../src/state/ledger/ledger.ts';
import { POLICY } from './hook.ts';
import type { Dialect } from './host-dialects.ts';
import { ABSENT } from './person.ts';
import { scratchHome } from './scratch-home.ts';

/** A scratch home in which a host, with nobody present, calls the hook. */
export function adapterHome({ host, event, common, refusal }: Dialect, policy: object = {}) {
  const scratch = scratchHome({ [POLICY]: policy, 'project/notes.txt': 'hello\n', 'project/sub/x': '' });
  const { home, project } = scratch;
  const sendRaw = (text: string, options: string[] = []) =>
    prepareHook([host, '--home', home, '--folder', project, ...options], ABSENT).answer(Buffer.from(text));
  const send = (fields: object, options?: string[]) =>
    sendRaw(JSON.stringify({ session_id: 's1', cwd: project, hook_event_name: event, ...common, ...fields }), options);
  const refusalIn = (output: string) => refusal(JSON.parse(output || '{}'));

  /** The gate's record of a call, with the reply and what the host would make of it. */
  async function call([tool_name, tool_input, fields]: ReturnType<Dialect['shell']>, more: object = {}) {
    const output = await send({ tool_name, tool_input, ...fields, ...more });
    const [record] = readVerdicts(home, { newestFirst: true });
    return { ...record, output, refusal: refusalIn(output) };
  }

  return { ...scratch, sendRaw, send, refusalIn, call };
}
