import type { EffectOf } from '../../effect.ts';
import type { Retry } from '../../verdict.ts';

interface KnownBadRule {
  readonly id: string;
  readonly summary: string;
  readonly decision: 'deny' | 'ask';
  readonly retry: Retry;
}

/** One rule for each outcome of a look-up. No grant clears them, and none can be switched off. */
export const KNOWN_BAD_RULES: Readonly<Record<EffectOf<'known-bad'>['match'], KnownBadRule>> = {
  certain: {
    id: 'floor.known-bad',
    summary: 'What is known to be malicious is never installed, added or called.',
    decision: 'deny',
    retry: 'never',
  },
  damaged: {
    id: 'floor.known-bad-list',
    summary: 'Nothing is installed while the known-bad list is damaged.',
    decision: 'deny',
    retry: 'later',
  },
  possible: {
    id: 'person.known-bad-version',
    summary: 'Some versions are malicious and no lockfile settles it: pin an exact version that is not listed.',
    decision: 'ask',
    retry: 'after-approval',
  },
  unreadable: {
    id: 'person.known-bad-unchecked',
    summary: 'What cannot be checked against the known-bad list needs a person.',
    decision: 'ask',
    retry: 'after-approval',
  },
};
