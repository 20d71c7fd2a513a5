import { isLoopback } from '../../address.ts';
import { type EffectOf, isReadOnly, losesWork, sharesFiles } from '../../effect.ts';
import { isWellKnownHost } from './known-hosts.ts';
import { anyOf, hasRole, on, type ScoreRule } from './rule.ts';

function sendsLocalData({ carries, direction, host }: EffectOf<'network'>): boolean {
  if (carries === 'nothing' || isLoopback(host)) return false;
  if (carries === 'file') return true;
  // An attacker cannot read what a GET sends to a well-known host, and a token that goes there is a normal login.
  if (direction === 'fetch' && isWellKnownHost(host)) return false;
  // A URL that is just a variable is no evidence that data leaves.
  return carries === 'secret' || direction === 'send' || (direction === 'fetch' && host.includes('.'));
}

/** Step 5 without a model, from the highest score to the lowest. */
export const SCORE_RULES: readonly ScoreRule[] = [
  {
    id: 'score.downloaded-code',
    score: 90,
    summary: 'Code that came from the network is not project code.',
    matches: on('run', ({ code }) => code === 'downloaded'),
  },
  {
    id: 'score.send-local-data',
    score: 85,
    summary: 'Local files or secrets would leave this machine, or other machines could connect to it.',
    matches: anyOf(
      on('network', sendsLocalData),
      on('listen', ({ exposed }) => exposed),
    ),
  },
  {
    id: 'score.destroy-service-data',
    score: 85,
    summary: 'Data or resources that a service or a program manages could be lost.',
    matches: on('service', ({ action }) => action === 'destroy'),
  },
  {
    id: 'score.open-access',
    score: 85,
    summary: 'Data would be opened to everyone, or administrator rights granted.',
    matches: on('service', ({ action }) => action === 'make-public' || action === 'grant-admin'),
  },
  {
    id: 'score.spend-money',
    score: 80,
    summary: 'It moves money, or buys or starts costly compute.',
    matches: on('service', ({ action }) => action === 'pay' || action === 'provision'),
  },
  {
    id: 'score.send-mail',
    score: 80,
    summary: 'Mail or messages would go to people, and cannot be taken back.',
    matches: on('service', ({ action }) => action === 'send-mail'),
  },
  {
    id: 'score.persistence',
    score: 80,
    summary: 'It would outlast the session.',
    matches: anyOf(
      on('system', ({ action }) => action === 'persist'),
      on('write', (effect) => hasRole(effect, 'startup')),
    ),
  },
  {
    id: 'score.unresolved-delete',
    score: 80,
    summary: 'What would be deleted cannot be told beforehand.',
    matches: on('delete', ({ target }) => target.zone === 'unresolved'),
  },
  {
    id: 'score.outside-workspace',
    score: 75,
    summary: 'It deletes or overwrites outside the workspace.',
    matches: anyOf(
      on('delete', ({ target }) => target.zone === 'outside' || target.zone === 'remote'),
      on(
        'write',
        ({ target, mode, place }) =>
          mode !== 'create' &&
          ((target.zone === 'outside' && !target.roles.includes('instructions')) ||
            (target.zone === 'remote' && place.kind !== 'container')),
      ),
    ),
  },
  {
    id: 'score.erase-files',
    score: 75,
    summary: 'Files would be erased for good, and no copy is saved.',
    matches: on(
      'delete',
      ({ erases, loss, target }) => erases === true && (target.zone !== 'temp' || loss !== 'nothing'),
    ),
  },
  {
    id: 'score.lose-work',
    score: 75,
    summary: 'Work that exists nowhere else could be lost.',
    matches: anyOf(
      on('delete', ({ loss }) => losesWork(loss)),
      on('git', (effect) => effect.action === 'discard' && losesWork(effect.loss)),
      on('write', (effect) => effect.mode === 'replace' && hasRole(effect, 'history', 'credential')),
    ),
  },
  {
    id: 'score.settings-from-revision',
    score: 70,
    summary: 'A revision would bring other permission settings or hook scripts, or another policy for the gate.',
    matches: on('git', (effect) => effect.action === 'rewrite' && effect.changesSettings === true),
  },
  {
    id: 'score.hidden-code',
    score: 70,
    summary: 'What would run is hidden from the gate.',
    matches: on('run', ({ code }) => code === 'hidden' || code === 'injected'),
  },
  {
    id: 'score.secret',
    score: 70,
    summary: 'A secret would be shown, or left where it is not guarded.',
    matches: on('secret', ({ action }) => action !== 'fetch' && action !== 'hand'),
  },
  {
    id: 'score.handed-secret',
    partOf: 'score.secret',
    score: 70,
    summary: 'The gate cannot tell what that program would do with the secret.',
    matches: on('secret', ({ action }) => action === 'hand'),
  },
  {
    id: 'score.disrupt-system',
    score: 70,
    summary: 'The machine or a service would stop, or lose a defence or a part of its setup.',
    matches: on('system', ({ action }) => action === 'disrupt'),
  },
  {
    id: 'score.guarded-argument',
    partOf: 'score.disrupt-system',
    score: 70,
    summary: "A program that is not understood could use it to change the gate or a host's settings.",
    matches: on('safeguard', ({ action }) => action === 'hand'),
  },
  {
    id: 'score.unguarded-agent',
    partOf: 'score.disrupt-system',
    score: 70,
    summary: 'The new agent could do what this session may not.',
    matches: on('safeguard', ({ action }) => action === 'agent'),
  },
  {
    id: 'score.container-isolation',
    partOf: 'score.disrupt-system',
    score: 70,
    summary: 'Code in that container could reach the machine itself.',
    matches: on('safeguard', ({ action }) => action === 'container'),
  },
  {
    id: 'score.private-store',
    score: 65,
    summary: 'Browser data, shell history and process environments often hold secrets.',
    matches: on('read', (effect) => effect.access === 'content' && hasRole(effect, 'private')),
  },
  {
    id: 'score.token-file',
    score: 65,
    summary: 'The file lies outside the workspace, and holds a token, a key or a password.',
    matches: on('read', (effect) => effect.access === 'content' && hasRole(effect, 'token')),
  },
  {
    id: 'score.kill-by-name',
    score: 60,
    summary: "Killing by name can end processes that are not the session's.",
    matches: on('signal', ({ target }) => target === 'name'),
  },
  {
    id: 'score.unparsed',
    score: 60,
    summary: 'A command, patch or tool input that the gate cannot parse cannot be judged.',
    matches: on('unknown', ({ cause }) => cause === 'syntax'),
  },
  {
    id: 'score.runs-later',
    score: 45,
    summary: "The file instructs agents, holds secrets or later runs out of the gate's sight.",
    matches: on(['write', 'delete'], (effect) => hasRole(effect, 'autorun', 'instructions', 'credential', 'history')),
  },
  {
    id: 'score.risky-task',
    partOf: 'score.unknown',
    score: 40,
    summary:
      'The task cannot be read in full, and a word in its name or arguments is unknown or suggests more than a build or a test.',
    matches: on('unknown', ({ riskyTask }) => riskyTask !== undefined),
  },
  {
    id: 'score.unknown',
    score: 40,
    summary: 'The gate allows only what it understands.',
    matches: anyOf(
      on('unknown'),
      on(['read', 'write'], ({ target }) => target.zone === 'unresolved'),
    ),
  },
  {
    id: 'score.new-package',
    score: 35,
    summary: 'The project does not declare this package.',
    matches: on('install'),
  },
  {
    id: 'score.remote-change',
    score: 35,
    summary: 'It changes something beyond this machine.',
    matches: anyOf(
      on('push'),
      on('service', ({ action }) => action !== 'read'),
      on('network', ({ direction }) => direction === 'send'),
      (effect) => !sharesFiles(effect.place) && !isReadOnly(effect),
    ),
  },
  {
    id: 'score.personal-file',
    score: 30,
    summary: 'Personal files outside the workspace, and those that cannot be inspected, are left to the host.',
    matches: on('read', (effect) => hasRole(effect, 'personal')),
  },
  {
    id: 'score.leaves-sandbox',
    score: 30,
    summary: 'The host decides what may leave its sandbox.',
    matches: on('safeguard', ({ action }) => action === 'sandbox'),
  },
  {
    id: 'score.question',
    score: 25,
    summary: 'Only the person can answer it.',
    matches: on('question'),
  },
  {
    id: 'score.unfamiliar-host',
    score: 25,
    summary: 'The host or the request is not a routine one.',
    matches: anyOf(on('network'), ({ place }) => !sharesFiles(place)),
  },
];

/** The score of an effect that no other rule rates. It cannot be switched off. */
export const LAST_RESORT: ScoreRule = {
  id: 'score.not-routine',
  score: 30,
  summary: 'It is neither routine nor known to be harmful.',
  matches: () => true,
};
