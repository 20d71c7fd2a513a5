import { MIB } from '../../core/text/units.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import * as is from '../../platform/shape.ts';

/** A call's claim that a path will be the session's own once it has run, or no longer is. Times are in milliseconds since 1970. */
const FILE_CLAIM = is.object({
  /** A file, or a folder with everything in it. */
  path: is.string,
  /**
   * The earliest creation time to accept, since an older file must have been moved there. Left out if the path is not
   * the session's.
   */
  born: is.optional(is.number),
  /** The hash of each text that the file may hold afterwards, if the call shows it. */
  digests: is.optional(is.array(is.string)),
  /** Set if unsaved work is moved to a place that otherwise counts as disposable, such as a temp folder. */
  holdsWork: is.optional(is.oneOf(true)),
});
export type FileClaim = is.TypeOf<typeof FILE_CLAIM>;

const CALL = logRecord('call', {
  id: is.string,
  /** Hashes of the call's text and of the host's id for it, used to match its result to it. */
  keys: is.array(is.string),
  time: is.number,
  /** When it counts as ended if no end is recorded. */
  until: is.number,
  /** Set if it was left to a prompt of the host, so that only its result shows that it ran. */
  isAsked: is.optional(is.oneOf(true)),
  claims: is.array(FILE_CLAIM),
});
export type CallRecord = is.TypeOf<typeof CALL>;

const END = logRecord('end', {
  id: is.string,
  time: is.number,
  by: is.oneOf('result', 'refusal', 'next-call'),
  /** The inode, size and times of each claimed file, as the call left it. */
  stamps: is.record(is.string),
});
export type EndRecord = is.TypeOf<typeof END>;

/** A damaged line may have released a claim on a file, so nothing before it counts. */
export const OWN_FILES_LOG = jsonLog([CALL, END], { maxBytes: 16 * MIB, ifDamaged: 'forget-earlier' });
