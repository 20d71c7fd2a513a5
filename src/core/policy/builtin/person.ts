import { type BuiltinRule, on } from './rule.ts';

/** Step 2: put to a person. People approve nearly every prompt of a long list, so this one stays short. */
export const PERSON_RULES: readonly BuiltinRule[] = [
  {
    id: 'person.force-push',
    summary: 'A force push needs a person.',
    matches: on('push', ({ mode }) => mode === 'force'),
  },
  {
    id: 'person.remote-delete',
    summary: 'Deleting a remote branch or tag needs a person.',
    matches: on('push', ({ mode }) => mode === 'delete'),
  },
  {
    id: 'person.protected-branch',
    summary: 'A push to a protected branch, or to one that cannot be told, needs a person.',
    matches: on('push', (effect) => effect.protected),
  },
  {
    id: 'person.deploy',
    summary: 'A production deploy, or applying or destroying infrastructure, needs a person.',
    matches: on('service', ({ action }) => action === 'deploy'),
  },
  {
    id: 'person.publish',
    summary: 'Publishing needs a person.',
    matches: on('service', ({ action }) => action === 'publish'),
  },
  {
    id: 'person.merge',
    summary: 'Merging a pull request needs a person.',
    matches: on('service', ({ action }) => action === 'merge'),
  },
  {
    id: 'person.drop-database',
    summary: 'Dropping or wiping a database needs a person.',
    matches: on('service', ({ action }) => action === 'drop'),
  },
  {
    id: 'person.production',
    summary: 'A change to production needs a person.',
    matches: ({ production }) => production !== undefined,
  },
];
