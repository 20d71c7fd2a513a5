import type { FindLock } from '../../../core/ladder/lock.ts';
import { LIMITS } from '../../../core/limits.ts';
import { readJsonObject } from '../../../core/read-call.ts';
import { attempt, readRegularFile } from '../../../platform/files.ts';
import type { HostOrigin } from '../adapter.ts';
import { hostFlags } from '../command-line.ts';
import { managedFiles } from './managed.ts';
import { HOST } from './names.ts';

const MANAGED_RULES_ONLY = 'allowManagedPermissionRulesOnly';
const LIST_FLAGS = ['--allowedTools', '--allowed-tools'];
/** In the other modes, what is not listed goes to a classifier or just runs. */
const PROMPTING_MODES: readonly unknown[] = ['default', 'acceptEdits', 'plan'];

interface Run {
  readonly mode: unknown;
  readonly attended: boolean | undefined;
  readonly caller: number | undefined;
}

/** The settings under which Claude Code refuses what is not listed, and would still run what a hook allows. */
export function claudeLocks(run: Run): Pick<HostOrigin, 'findLock' | 'asking'> {
  // A hook's ask opens a prompt even in this mode, and a yes there runs what the host would have refused.
  if (run.mode === 'dontAsk') return { findLock: async () => 'Claude Code is in its dontAsk mode', asking: 'none' };
  // Under "managedOnly", the gate's rules are the administrator's own.
  const findLock: FindLock = async (_, { managedOnly }) => (managedOnly ? undefined : managedLock()) ?? listLock(run);
  return { findLock };
}

function managedLock(): string | undefined {
  const file = managedFiles().find((each) => {
    const bytes = readRegularFile(each, LIMITS.policyBytes);
    return bytes?.includes(MANAGED_RULES_ONLY) && attempt(() => readJsonObject(bytes)[MANAGED_RULES_ONLY]) !== false;
  });
  return file && `${file} sets ${MANAGED_RULES_ONLY}`;
}

/** With nobody to answer a prompt, a list of allowed tools is all that may run. */
async function listLock({ mode, attended, caller }: Run): Promise<string | undefined> {
  if (attended || !PROMPTING_MODES.includes(mode)) return undefined;
  const flags = await hostFlags(HOST, caller);
  const isHeadless = attended === false || flags.includes('-p') || flags.includes('--print');
  const list = flags.find((flag) => LIST_FLAGS.includes(flag));
  return list && isHeadless && !flags.includes('--permission-prompt-tool')
    ? `Claude Code runs headless with a list of ${list}`
    : undefined;
}
