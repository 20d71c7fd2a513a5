import { takesKnownPath } from './conditions.ts';
import { amended, type Context } from './context.ts';
import { ends, join, merge, type Outcome, type State, type Status } from './state.ts';

export type Run = (state: State, context: Context) => Outcome[];

/**
 * Runs a next step from every outcome that reaches it: all that go on, or those with the given status. Outside
 * project code, a step that seems unreachable is followed too, so that a wrongly predicted status hides nothing.
 */
export function proceed(outcomes: readonly Outcome[], when: Status, context: Context, run: Run): Outcome[] {
  const other = when === 'ok' ? 'failed' : 'ok';
  const entering = new Set<State>();
  const passing: Outcome[] = [];
  for (const outcome of outcomes) {
    const { state, status, jump } = outcome;
    if (jump || (when !== 'either' && status === other)) passing.push(outcome);
    else {
      entering.add(state);
      if (when !== 'either' && status === 'either') passing.push(...ends(state, other));
    }
  }
  const inner = passing.length === 0 && entering.size === 1 ? context : amended(context, { certain: false });
  if (entering.size === 0 && outcomes[0] && !takesKnownPath(context)) run(outcomes[0].state, inner);
  return merge(passing.concat(...Array.from(entering, (state) => run(state, inner))));
}

/** The outcomes of a line, as the next line sees them. After an error bash goes on there, and other shells end. */
export function afterLine(outcomes: Outcome[]): Outcome[] {
  if (!outcomes.some(({ jump }) => jump === 'abandon')) return outcomes;
  return merge(
    outcomes.flatMap((outcome) =>
      outcome.jump === 'abandon' ? [...ends(outcome.state), ...ends(outcome.state, 'either', 'exit')] : outcome,
    ),
  );
}

/** The outcomes of one round of a loop, as the next round sees them. */
export function afterRound(outcomes: readonly Outcome[]): Outcome[] {
  return merge(
    outcomes.flatMap((outcome) => {
      const going = { ...outcome, jump: undefined };
      return outcome.jump === 'continue' ? going : outcome.jump === 'outward' ? [going, outcome] : outcome;
    }),
  );
}

/** The outcomes of a loop's condition. Those that may have the status `stop` leave the loop. */
export function afterCondition(outcomes: readonly Outcome[], stop: Status): Outcome[] {
  return outcomes.flatMap((outcome) => {
    const leaving = ends(outcome.state, 'either', 'break');
    if (outcome.jump) return outcome;
    return outcome.status === stop ? leaving : outcome.status === 'either' ? [outcome, ...leaving] : outcome;
  });
}

/** The outcomes of a loop, as what follows it sees them. */
export function afterLoop(outcomes: readonly Outcome[]): Outcome[] {
  return merge(
    outcomes.flatMap(({ state, jump }) =>
      ends(state, 'either', jump === 'break' || jump === 'continue' ? undefined : jump),
    ),
  );
}

/** Runs a loop round by round for as long as each round uses up arguments, as one that parses them does. */
export function unroll(start: State, context: Context, body: Run): Outcome[] {
  const inner = amended(context, { certain: false, looping: true });
  const left: Outcome[] = [];
  for (let state = start; ; ) {
    const outcomes = afterRound(body(state, inner));
    left.push(...outcomes.filter(({ jump }) => jump));
    const going = outcomes.filter(({ jump }) => !jump).map((outcome) => outcome.state);
    if (going.length === 0) return afterLoop(left);
    const next = going.reduce(join);
    if (next.parameters.length >= state.parameters.length)
      return merge([...afterLoop(left), ...repeat(next, context, body)]);
    state = next;
  }
}

/** Joining states only loses information, so a loop's state settles after few rounds. */
const MAX_ROUNDS = 6;

/** Runs a body that may run any number of times, until another round could show nothing new. */
export function repeat(start: State, context: Context, body: Run): Outcome[] {
  const inner = amended(context, { certain: false, looping: true, shell: context.shell.with({ repeats: true }) });
  const all = ends(start);
  const { files } = context.shell.fileSystem;
  const { rewrites } = files;
  let state = start;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const outcomes = afterRound(body(state, inner));
    all.push(...outcomes);
    const continuing = outcomes.filter(({ jump }) => !jump).map((outcome) => outcome.state);
    // The second round starts from where the first ended; later ones from all that has been seen.
    const next = (round === 0 && continuing.length > 0 ? continuing : [state, ...continuing]).reduce(join);
    const rewroteScript = round === 0 && files.rewrites > rewrites;
    if (join(state, next) === state && !rewroteScript) return afterLoop(all);
    state = next;
  }
  context.shell.unknown('a loop whose variables do not settle', 'code');
  return afterLoop(all);
}
