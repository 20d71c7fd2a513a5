import type { Call } from '../../core/call.ts';
import { type Effect, type EffectOf, type Invocation, sharesFiles } from '../../core/effect.ts';
import { mayAdd } from './agents/commands.ts';
import { isAgentFile } from './agents/places.ts';
import { mayNamePackages } from './other-installers.ts';

/** A way in which a call may bring in an artifact. The search looks at these and at nothing else. */
export type Lead =
  | { readonly kind: 'install'; readonly effect: EffectOf<'install'> }
  | { readonly kind: 'restore'; readonly effect: EffectOf<'restore'> }
  | { readonly kind: 'installer' | 'agent-command'; readonly invocation: Invocation }
  | { readonly kind: 'source'; readonly url: string }
  | { readonly kind: 'agent-file'; readonly effect: EffectOf<'write'> }
  /** The call itself uses a skill or an MCP server. */
  | { readonly kind: 'extension' };

/**
 * The leads of each effect. A command's leads are attached to its first effect, or to that of a command that it starts.
 */
export function leadsOf({ tool }: Call, effects: readonly Effect[]): Lead[][] {
  const seen = new Set<Invocation>();
  return effects.map((effect, index) => {
    const leads = ownLeads(effect);
    for (let link: Invocation | undefined = effect.invocation; link && !seen.has(link); link = link.parent) {
      seen.add(link);
      if (mayNamePackages(link)) leads.push({ kind: 'installer', invocation: link });
      if (mayAdd(link)) leads.push({ kind: 'agent-command', invocation: link });
    }
    if (index === 0 && (tool === 'Skill' || tool.startsWith('mcp__'))) leads.push({ kind: 'extension' });
    return leads;
  });
}

function ownLeads(effect: Effect): Lead[] {
  if (effect.kind === 'install') return [{ kind: 'install', effect }];
  if (effect.kind === 'restore') return [{ kind: 'restore', effect }];
  if (effect.kind === 'network' && effect.url) return [{ kind: 'source', url: effect.url }];
  return effect.kind === 'write' && changesAgentFile(effect) ? [{ kind: 'agent-file', effect }] : [];
}

function changesAgentFile({ target, mode, place }: EffectOf<'write'>): boolean {
  return mode !== 'attributes' && sharesFiles(place) && [target.path, target.real].some(isAgentFile);
}
