import { join, sep } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { followLinks, inspect, readRegularFile } from '../../platform/files.ts';
import { appendRecord } from '../../platform/json-lines.ts';
import { toNative } from '../../platform/locations.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import { pruneStore, readIntact, sessionFile } from './store.ts';

/** A file in which a project instructs agents. */
export interface Instructions {
  readonly name: string;
  readonly text: string;
}

interface Snapshot {
  readonly v: 1;
  readonly type: 'instructions';
  readonly files: readonly Instructions[];
}

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md'];
const SNAPSHOT = 'instructions.jsonl';
const LONGEST = 16_000;

/** A link counts only if it leads to another Markdown file of the project, so that none can hand a model a key. */
export function readInstructions(workspace: string): Instructions[] {
  const root = followLinks(toNative(workspace)) + sep;
  return [...new Set(NAMES.map((name) => followLinks(join(root, name))))].flatMap((file) => {
    const content = file.startsWith(root) && file.endsWith('.md') && readRegularFile(file, LIMITS.sourceBytes);
    if (!content) return [];
    return [
      { name: file.slice(root.length), text: createRedactor().text(new TextDecoder().decode(content), LONGEST).text },
    ];
  });
}

/** At a session's first event, keeps the instructions as they are before the agent can edit them. */
export function keepInstructions(home: string, session: string | undefined, workspace: string): void {
  const file = sessionFile(home, session, SNAPSHOT);
  if (session === undefined || inspect(file)) return;
  const snapshot: Snapshot = { v: 1, type: 'instructions', files: readInstructions(workspace) };
  appendRecord(file, snapshot);
  pruneStore(home);
}

export function keptInstructions(
  home: string,
  session: string | undefined,
  workspace: string,
): readonly Instructions[] {
  keepInstructions(home, session, workspace);
  return readIntact<Snapshot>(sessionFile(home, session, SNAPSHOT), 'instructions')[0]?.files ?? [];
}
