import { posix } from 'node:path';
import { type Effect, type Invocation, sharesFiles } from '../../core/effect.ts';
import { isRiskyName } from '../../core/policy/risky-words/tasks.ts';
import { intentOf, wordsOf } from '../../core/policy/risky-words/tools.ts';
import { isResolved } from '../../core/text/holes.ts';
import { activityOf, isDatabaseClient } from './activity.ts';

/** Which effects change whatever they are aimed at. */

/** Entries call these changes, though they only log in or open a way in. */
const OPENS_ACCESS = /^(?:log(?:in|out)|port-forward|proxy|update-kubeconfig|get-credentials)$/;
const QUERY = /\b(?:select|show|explain|find|findOne|count\w*|aggregate)\b/i;
const LOOKS = /status|health|check|report|info|version|logs?\b|stats|list|show/i;

/**
 * `siblings` are all effects of the same command. What is not understood counts only with some evidence, such as a verb
 * that changes things, since most of what people run against production only looks.
 */
export function isChange(effect: Effect, siblings: readonly Effect[], stdin = ''): boolean {
  const { invocation } = effect;
  const isRemote = !sharesFiles(effect.place);
  switch (effect.kind) {
    case 'service':
      return (
        effect.action !== 'read' && !effect.own && !invocation.args.slice(0, 6).some((word) => OPENS_ACCESS.test(word))
      );
    case 'network':
      return effect.direction === 'send' && !effect.changesNothing && !effect.own;
    case 'system':
      return isRemote && effect.action !== 'elevate';
    case 'write':
    case 'delete':
    case 'git':
    case 'install':
    case 'restore':
    case 'signal':
      return isRemote;
    case 'run':
    case 'unknown': {
      if (isDatabaseClient(invocation))
        return effect.kind === 'unknown' && effect.cause === 'code' && !QUERY.test(`${invocation.args} ${stdin}`);
      if (siblings.some(({ kind }) => kind === 'service')) return false;
      const activity = activityOf(invocation);
      if (activity === 'test' || activity === 'migration' || activity === 'console') return true;
      if (activity === 'inspection') return false;
      if (effect.kind === 'unknown' && !(activity === 'application' && effect.cause === 'code'))
        return hasChangingVerb(invocation);
      return isRemote ? !LOOKS.test([invocation.program, ...invocation.args].join(' ')) : activity === 'application';
    }
    default:
      return false;
  }
}

function hasChangingVerb({ program, args }: Invocation): boolean {
  const operands = args.filter(
    (word, index) => /^[a-z][\w:-]*$/i.test(word) && !/^--[^=]+$/.test(args[index - 1] ?? ''),
  );
  const names = [posix.basename(program), ...operands.slice(0, 3)].filter(isResolved);
  const intent = names.map((name) => intentOf(wordsOf(name))).find((each) => each !== 'unknown');
  return intent ? intent !== 'read' : names.some((name) => isRiskyName(name.replace(/prod(?:uction)?/gi, '')));
}
