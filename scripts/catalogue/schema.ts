import * as v from 'valibot';
import { anyText, key, object, oneOf, PROGRAM, SUBCOMMAND } from '../../src/core/policy/schema.ts';
import type { Subcommand } from '../../src/core/program.ts';

/** The form of a file in `catalogue/`: that of `programs` in a policy, with what only the gate's own entries can say. */

const code = v.pipe(anyText, v.regex(/^[a-z-]+\/[a-z-]+$/, 'expected a name such as "docker/run"'));
const handler = key('Code that reports what the data cannot say.', code);
const subcommands = key(
  'By patterns of operands, separated by commas. The first that fits counts.',
  v.record(
    anyText,
    v.lazy((): v.GenericSchema<Subcommand> => CATALOGUE_SUBCOMMAND),
  ),
);

export const CATALOGUE_SUBCOMMAND: v.GenericSchema<Subcommand> = object({
  ...SUBCOMMAND,
  subcommands,
  handler,
  parser: key('Code that gets the remaining words unparsed, in place of the data.', code),
  delegate: key('The remaining words are a command line of this other program.', anyText),
});

const expectation = v.pipe(
  anyText,
  v.regex(/^(?:allow|pass|ask|deny)(?: \S+)*$/, 'expected allow, pass, ask or deny, and then effects'),
);

export const ENTRY = object({
  ...PROGRAM,
  checked: key('What the flags were checked against, such as "jq 1.7 --help". Absent: from memory.', anyText),
  versioned: key('It is also installed under names such as `python3.12`.', v.literal(true)),
  otherFlags: key('Only for aws, az and gcloud: a read may have unlisted parameters.', oneOf(['parameters'])),
  subcommands,
  handler,
  commandWords: key('Code that picks the operands that name the command.', anyText),
  secrets: key(
    'Where it takes a secret that no name gives away, by subcommand. `**` is any.',
    v.record(anyText, anyText),
  ),
  examples: key('Commands, each with its decision and effects.', v.record(anyText, expectation)),
});
export type Entry = v.InferOutput<typeof ENTRY>;

export const FILE = v.union([ENTRY, v.array(ENTRY)]);
