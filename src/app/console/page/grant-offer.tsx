import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../core/util/errors.ts';
import type { GrantOffer, HeldCall } from '../replies.ts';
import { Confirm } from './buttons.tsx';
import { type ActionState, request } from './client.ts';
import { termsOf } from './grants.tsx';
import { Facts, Listed, Text } from './parts.tsx';

interface Props {
  readonly call: HeldCall;
  readonly isOff: boolean;
  readonly action: ActionState;
}

/** Previews the narrowest grant for a held call, and makes it. */
export function AllowFromNowOn({ call: { key }, isOff, action }: Props): VNode {
  const [{ offer, error }, setPreview] = useState<{ offer?: GrantOffer; error?: string }>({});
  function preview(): void {
    setPreview({});
    request<GrantOffer>(`offers/${key}`).then(
      (found) => setPreview({ offer: found }),
      (failure) => setPreview({ error: messageOf(failure) }),
    );
  }
  async function grant(): Promise<string> {
    await request('grant', { key, allows: offer?.allows });
    return 'Granted. You can revoke it under Grants.';
  }
  return (
    <Confirm
      label="Allow this from now on"
      question="Make this grant?"
      isOff={isOff}
      isUnready={!offer}
      onOpen={preview}
      onConfirm={() => action.run(grant)}
    >
      <div class="preview">
        {offer ? <Preview of={offer} /> : <Text of={error ?? 'Trying the grant on recent calls…'} />}
      </div>
    </Confirm>
  );
}

function Preview({ of: { grant, allows, freed, stopped } }: { readonly of: GrantOffer }): VNode {
  const isWholeTool = typeof grant.subject === 'string' && grant.subject.startsWith('mcp__');
  return (
    <>
      <Facts
        of={{
          Allows: isWholeTool ? `${allows}, with any arguments` : allows,
          ...termsOf(grant),
          Not: 'what reveals a secret, the floor, deny rules or what needs a person',
        }}
      />
      <Listed title="Would now be allowed" of={freed} />
      <Listed title="Would still not be allowed" of={stopped} />
    </>
  );
}
