import type { Act, Effect, EffectOf, Loss, Place, ServiceAction } from './effect.ts';
import { showHoles } from './text/holes.ts';
import { shortened } from './text/words.ts';

const MOST_COMMITS = 3;
const LONGEST = 300;

const READS = { names: 'lists', use: 'uses', content: 'reads' };
const WRITES = {
  create: 'creates',
  append: 'appends to',
  edit: 'edits',
  replace: 'writes',
  attributes: 'changes the permissions of',
};
const CODE = {
  project: 'runs project code or tooling',
  outside: 'runs a program outside the workspace',
  downloaded: 'runs downloaded code',
  hidden: 'runs code that cannot be seen beforehand',
  injected: 'changes what another program runs',
};
const DIRECTIONS = { fetch: 'fetches from', send: 'sends to', connect: 'connects to' };
const PAYLOADS = {
  nothing: '',
  unknown: ', with data that cannot be seen beforehand',
  file: ', with local files',
  secret: ', with a secret',
};
const SECRETS = {
  fetch: 'fetches',
  print: 'prints',
  copy: 'copies',
  hand: 'hands',
  overwrite: 'writes the mask of a secret to',
};
const PUSHES = { update: 'pushes to', force: 'force-pushes to', delete: 'deletes' };
const SYSTEM = {
  change: 'changes the system',
  elevate: 'acts as another user',
  persist: 'sets up something that lasts',
  disrupt: 'stops, weakens or removes a part of the system',
  erase: 'erases a disk',
};
const SAFEGUARDS = { hand: 'hands', agent: 'starts the agent', container: 'starts', sandbox: 'leaves' };
const LOSSES: Record<Loss, string> = {
  nothing: '',
  own: ', which the session made',
  unsaved: ', which git could not bring back',
  unknown: ', which may hold unsaved work',
};
const SERVICES: Record<ServiceAction, string> = {
  read: 'reads from',
  change: 'makes a change through',
  destroy: 'destroys data through',
  drop: 'drops or wipes a database through',
  deploy: 'deploys or changes infrastructure through',
  publish: 'publishes through',
  'make-public': 'opens data to everyone through',
  'grant-admin': 'grants administrator rights through',
  pay: 'moves money through',
  provision: 'buys or starts costly compute through',
  'send-mail': 'sends mail through',
  merge: 'merges a pull request through',
};

/** One line that says what an effect does, where, from which script, and on request at which line of it. */
export function describeEffect(effect: Effect, { withLine = false } = {}): string {
  const { file: path, line } = effect.invocation;
  const file = path ? ` (from ${path}${withLine && line ? `:${line}` : ''})` : '';
  if (effect.quotesSecret) return `has an effect (${effect.kind}) whose details are in a credential file${file}`;
  const act =
    effect.kind === 'unknown' && effect.definiteOnly
      ? `runs project code with a part that is not read: ${effect.what}`
      : describeAct(effect);
  const production = effect.production === undefined ? '' : `; ${shortened(effect.production, LONGEST)} is production`;
  return shortened(showHoles(`${act}${describePlace(effect.place)}${file}`), LONGEST) + showHoles(production);
}

function describePlace(place: Place): string {
  if (place.kind === 'local') return '';
  return place.kind === 'ssh' ? ` on ${place.name}` : ` in ${place.kind} ${place.name}`;
}

function describePath({ target }: Pick<EffectOf<'read'>, 'target'>): string {
  return target.real === target.path ? target.path : `${target.path} (really ${target.real})`;
}

function describeAct(act: Act): string {
  switch (act.kind) {
    case 'inert':
      return 'touches nothing';
    case 'read':
      return `${READS[act.access]} ${describePath(act)}`;
    case 'write':
      return `${WRITES[act.mode]} ${describePath(act)}`;
    case 'delete':
      return `deletes ${describePath(act)}${LOSSES[act.loss]}`;
    case 'run':
      return `${CODE[act.code]}: ${act.what}`;
    case 'network':
      return `${DIRECTIONS[act.direction]} ${act.host}${PAYLOADS[act.carries]}`;
    case 'listen':
      return `serves ${act.what} ${act.exposed ? 'beyond' : 'on'} loopback`;
    case 'restore':
      return `installs the ${act.ecosystem} dependencies declared in ${act.file ?? act.folder}`;
    case 'install':
      return `${act.scope === 'once' ? 'fetches and runs' : 'installs'} the ${act.ecosystem} package ${act.spec}`;
    case 'git':
      return act.action === 'discard'
        ? `discards ${act.what}${LOSSES[act.loss]}`
        : `changes the repository: ${act.what}`;
    case 'push':
      return `${PUSHES[act.mode]} ${act.branch} on ${act.remote}${describeSent(act)}`;
    case 'service':
      return `${SERVICES[act.action]} ${act.service}: ${act.what}${act.byName ? ' (going by its name)' : ''}`;
    case 'system':
      return `${SYSTEM[act.action]}: ${act.what}`;
    case 'signal':
      return `signals ${act.what}`;
    case 'secret':
      return `${SECRETS[act.action]} ${act.what}`;
    case 'question':
      return `asks the person ${act.what}`;
    case 'safeguard':
      return `${SAFEGUARDS[act.action]} ${act.what}`;
    case 'tamper':
      return `runs ${act.what}`;
    case 'known-bad':
      return act.records.length === 0
        ? `cannot be checked for known-bad artifacts: ${act.what}`
        : `${act.match === 'certain' ? 'matches' : 'could match'} the known-bad record ${act.records.join(', ')}: ${act.what}`;
    case 'unknown':
      return `is not understood: ${act.what}`;
  }
}

/** The commits that a push sends and the addresses that they go to. An approval of the push covers only these. */
function describeSent(push: Extract<Act, { kind: 'push' }>): string {
  const { remote, addresses = [], commits = [], dependsOn } = push;
  const ids =
    commits.length > MOST_COMMITS ? [`${commits.length} refs`] : commits.map((id) => `commit ${id.slice(0, 10)}`);
  const sent = dependsOn && ids.length > 0 ? [`${ids.join(', ')} before this call's own changes`] : ids;
  const parts = [...sent, ...addresses.flatMap((address) => (address === remote ? [] : `at ${address}`))];
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}
