/**
 * OpenCode goes on without a plugin that fails to load, so one that is empty or cut off would let every call run.
 * This second plugin, which lies beside the first, then stops them. Either holds without the other.
 */
export const GUARD_NAME = 'gatehouse-guard.js';

export const GUARD_PLUGIN = `// Stops every call while gatehouse.js, beside this file, is damaged. "gatehouse uninstall opencode" removes both.
export async function GatehouseGuard() {
  const plugin = await import('./gatehouse.js').catch(() => undefined);
  if (typeof plugin?.Gatehouse === 'function') return {};
  return {
    async 'tool.execute.before'() {
      throw new Error('Gatehouse denies this call, because its plugin is damaged. Tell the person to run "gatehouse doctor".');
    },
  };
}
`;
