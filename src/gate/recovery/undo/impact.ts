import type { Overwrite } from '../../../state/saves/format.ts';

/** What a call does to some paths. By default it deletes them, with all that is below. */
export interface Impact {
  /** `index` and `source` are those of a git discard. */
  readonly index?: boolean;
  readonly source?: string;
  /** Nothing there is lost. If the call loses something else, committed files are noted so that a restore is whole. */
  readonly isHarmless?: boolean;
  /** It moves them. A file that lands on a saved one is saved too, if there is room, so that both come back. */
  readonly isMoved?: boolean;
  /** It writes over them. */
  readonly replaced?: Overwrite;
  /**
   * It picks its own files below a folder. `most` leaves out the folders and large files that git ignores, as a search
   * does. `sources` leaves out all that is ignored or large, as a formatter does, and is only a guess.
   */
  readonly picks?: 'most' | 'sources';
  /** The project's own tooling writes them. */
  readonly isBuilt?: boolean;
  /** Which of the files below count. */
  readonly only?: (path: string) => boolean;
}
