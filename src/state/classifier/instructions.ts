import { join, sep } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { followLinks, inspect, readTextFile } from '../../platform/files.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import { toNative } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { createRedactor } from '../redaction/redact.ts';
import { pruneStore, sessionFile } from './folder.ts';

/** A file in which a project instructs agents. */
const INSTRUCTIONS = is.object({ name: is.string, text: is.string });
export type Instructions = is.TypeOf<typeof INSTRUCTIONS>;

const SNAPSHOT_LOG = jsonLog([logRecord('instructions', { files: is.array(INSTRUCTIONS) })], { ifDamaged: 'throw' });

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md'];
const SNAPSHOT = 'instructions.jsonl';
const LONGEST = 16_000;

/** A link counts only if it leads to another Markdown file of the project, so that none can hand a model a key. */
export function readInstructions(workspace: string): Instructions[] {
  const root = followLinks(toNative(workspace)) + sep;
  return [...new Set(NAMES.map((name) => followLinks(join(root, name))))].flatMap((file) => {
    const text = file.startsWith(root) && file.endsWith('.md') && readTextFile(file, LIMITS.sourceBytes);
    if (!text) return [];
    return [{ name: file.slice(root.length), text: createRedactor().text(text, LONGEST).text }];
  });
}

/** At a session's first event, keeps the instructions as they are before the agent can edit them. */
export function keepInstructions(home: string, session: string | undefined, workspace: string): void {
  const file = sessionFile(home, session, SNAPSHOT);
  if (session === undefined || inspect(file)) return;
  SNAPSHOT_LOG.append(file, { v: 1, type: 'instructions', files: readInstructions(workspace) });
  pruneStore(home);
}

export function keptInstructions(
  home: string,
  session: string | undefined,
  workspace: string,
): readonly Instructions[] {
  keepInstructions(home, session, workspace);
  return SNAPSHOT_LOG.read(sessionFile(home, session, SNAPSHOT))[0]?.files ?? [];
}
