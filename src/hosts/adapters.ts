import type { Adapter } from './adapter.ts';
import { claudeAdapter } from './claude/adapter.ts';

/** The hook's side of every host. `installers.ts` lists the other side, which a hook never loads. */
export const ADAPTERS: readonly Adapter[] = [claudeAdapter];
