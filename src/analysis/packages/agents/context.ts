import type { KnownBadList } from '../../../core/artifact.ts';
import type { Site } from '../../../core/call.ts';
import type { PackageFiles } from '../files.ts';
import type { PackageRequest } from '../request.ts';

/** What is needed to tell where a skill, plugin or MCP server came from. */
export interface ExtensionContext {
  readonly site: Site;
  readonly files: PackageFiles;
  readonly list: KnownBadList;
  /** The packages that a server's command line would fetch. */
  launched(words: readonly string[]): PackageRequest[];
}
