import type { Target, Zone } from '../../core/effect.ts';
import type { Platform } from '../../core/paths/path.ts';
import type { Files } from './files.ts';

/** What `FileSystem` shows to the helpers that it imports. The class describes the members. */
export interface FileSystemView {
  readonly files: Files;
  readonly platform: Platform;
  readonly home: string;
  readonly workspace: string;
  readonly inspectable: boolean;
  readonly seesHome: boolean;
  target(typed: string): Target;
  zone(real: string): Zone;
  isDeclaredNotSecret(real: string): boolean;
  noteTooLarge(path: string): void;
}
