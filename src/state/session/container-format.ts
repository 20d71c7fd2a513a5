import { MIB } from '../../core/text/units.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import * as is from '../../platform/shape.ts';

/** The fields of `OwnContainer`. */
const container = {
  keys: is.array(is.string),
  isTransient: is.optional(is.boolean),
  ownsVolumes: is.optional(is.boolean),
};

const CHANGE = logRecord('containers', {
  removes: is.optional(is.either(is.array(is.string), is.oneOf('all'))),
  created: is.optional(is.array(is.object(container))),
});

/** A damaged line may have freed a name that the person has taken since, so nothing before it counts. */
export const CONTAINER_LOG = jsonLog([CHANGE], { ifDamaged: 'forget-earlier' });

const expected = {
  ...container,
  /** Whether the call's success implies that this command succeeded. */
  isDecisive: is.boolean,
  /** Whether the call goes on to remove it. */
  isRemoved: is.boolean,
};
const EXPECTATION = is.object({
  /** What each command would create, in the order of the call. */
  claims: is.array(
    is.either(
      is.object({ ...expected, kind: is.oneOf('detached', 'attached'), engine: is.string }),
      is.object({ ...expected, kind: is.oneOf('project'), services: is.number, volumes: is.number }),
    ),
  ),
  /** Whether an id or a "created" line in the output can only have come from the container engine. */
  trustsOutput: is.boolean,
});
export type Expectation = is.TypeOf<typeof EXPECTATION>;

/** Kept from a call until its result. Without it, the containers are not the session's. */
export const EXPECTATION_FILE = jsonFile(EXPECTATION, { maxBytes: MIB, ifDamaged: 'ignore' });
