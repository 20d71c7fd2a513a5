import { anyOf, type BuiltinRule, on } from './rule.ts';

const isUnseen = anyOf(
  // What is typed into an open shell comes later, and so after the workspace was saved.
  on('unknown', ({ cause, riskyTask }) => ['program', 'argument', 'code'].includes(cause) && riskyTask === undefined),
  on('run', ({ code }) => code === 'outside'),
  on(['read', 'write'], ({ target }) => target.zone === 'unresolved' && target.roles.length === 0),
);

/** It is no step of the ladder, which does not know where a call runs. Only the gate of `gatehouse run` applies it. */
export const CONFINED: BuiltinRule = {
  id: 'routine.confined',
  summary: 'The sandbox of "gatehouse run" confines it, and the unsaved work of the workspace is saved.',
  matches: (effect) => effect.place.kind === 'local' && isUnseen(effect),
};
