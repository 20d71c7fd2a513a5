import type { KnownBadList } from '../../../core/artifact.ts';
import type { Site } from '../../../core/call.ts';
import type { Files } from '../files.ts';
import type { Request } from '../request.ts';

/** What is needed to tell where a skill, plugin or MCP server came from. */
export interface Context {
  readonly site: Site;
  readonly files: Files;
  readonly list: KnownBadList;
  /** The packages that a server's command line would fetch. */
  launched(words: readonly string[]): Request[];
}
