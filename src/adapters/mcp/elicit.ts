import { isRecord } from '../../core/read-call.ts';
import { visible } from '../../core/text/visible.ts';
import type { RenderedVerdict } from '../../core/verdict.ts';
import type { McpToolCall } from './checkpoint.ts';
import type { Peer } from './peer.ts';

/** Longer arguments are left to `gatehouse approve`: nobody should agree to what a dialog has cut short. */
const LONGEST_ARGUMENTS = 4000;

/** A client may accept a form without fields unseen, so a yes is a box that was ticked. */
const FORM = {
  type: 'object',
  properties: { approve: { type: 'boolean', title: 'Run this call once', default: false } },
  required: ['approve'],
};

/** Whether a client with these capabilities shows forms. An empty `elicitation` means that it does. */
export function showsForms(capabilities: unknown): boolean {
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined;
  return isRecord(elicitation) && ('form' in elicitation || !('url' in elicitation));
}

/** Puts a call to the person in the client's own dialog. Closing that is no answer. */
export async function elicit(
  client: Peer,
  { name, input }: McpToolCall,
  { reason, rule }: RenderedVerdict,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const shown = JSON.stringify(input);
  if (shown.length > LONGEST_ARGUMENTS) return undefined;
  const lines = [`Gatehouse asks (${rule}): ${reason}`, `Tool: ${name}`, `Arguments: ${shown}`];
  const params = { message: lines.map(visible).join('\n'), requestedSchema: FORM };
  const { action, content } = await client.request('elicitation/create', params, signal);
  if (action === 'accept') return isRecord(content) && content.approve === true;
  return action === 'decline' ? false : undefined;
}
