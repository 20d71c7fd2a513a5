import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'vitest';
import { ZipFile } from 'yazl';
import { render } from '../../src/core/render.ts';
import type { RenderedVerdict } from '../../src/core/verdict.ts';
import { createContext } from '../../src/gate/context.ts';
import { judge } from '../../src/gate/judge.ts';
import { Batch } from '../../src/state/known-bad/batch.ts';
import { readDocument } from '../../src/state/known-bad/documents.ts';
import { writeList } from '../../src/state/known-bad/writer.ts';
import { scratchHome } from './scratch-home.ts';

export const LIST = '.local/state/gatehouse/known-bad/list.bin';

/** An OSV record. Without `affected` details, every version is bad. */
export function osv(id: string, ecosystem: string, name: string, details?: object, rest: object = {}) {
  const affected = { package: { ecosystem, name }, ...(details ?? range({ introduced: '0' })) };
  return { id, modified: '2025-01-01T00:00:00Z', affected: [affected], ...rest };
}

export function range(...events: object[]) {
  return { ranges: [{ type: 'ECOSYSTEM', events }] };
}

export function zipOf(files: Record<string, string | object>, options: object = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)), name, options);
  }
  zip.end(options);
  return buffer(zip.outputStream);
}

/** A scratch home with ways to fill and read its known-bad list. */
export function listHome(files: Record<string, string | object> = {}) {
  const scratch = scratchHome(files);
  return {
    ...scratch,
    list: join(scratch.home, LIST),
    importFile: (name: string, content: string | object) =>
      scratch.run(['known-bad', 'import', scratch.write(name, content)]),
    /** Makes these OSV records the whole list, without starting a process. */
    fill(records: object[]) {
      const batch = new Batch('test');
      readDocument(batch, 'osv.json', Buffer.from(JSON.stringify(records)));
      writeList(
        join(scratch.home, LIST),
        [...batch.changes.values()].map(({ text }) => text),
        {},
      );
    },
    /** Each entry as `kind name versions id`. */
    listed() {
      const { stdout, stderr } = scratch.run(['known-bad', 'list']);
      expect(stderr).toBe('');
      return stdout.split('\n').flatMap((line) => (line.includes('\t') ? [line.replaceAll('\t', ' ')] : []));
    },
    /** A string is a shell command. */
    check(...calls: (string | object)[]) {
      const { read, policyAt, machineFor } = createContext({ home: scratch.home });
      return calls.map((given) => {
        const shaped = typeof given === 'string' ? { tool: 'Bash', input: { command: given } } : given;
        const call = read({ cwd: scratch.project, ...shaped });
        return render(judge(call, policyAt(call), machineFor(call)).verdict);
      });
    },
  };
}

/** What the look-up made of a call: `deny MAL-1`, `ask MAL-1`, `ask unchecked` or `clear`. */
export function outcomeOf({ decision, rule, reason }: RenderedVerdict) {
  if (rule === 'gate.internal-error' || rule === 'gate.bad-input') return reason;
  if (!rule.includes('known-bad')) return 'clear';
  return `${decision} ${/record ([\w-]+)/.exec(reason)?.[1] ?? 'unchecked'}`;
}
