import { createReadStream } from 'node:fs';
import type { Environment } from '../../core/environment.ts';
import type { PolicyFile } from '../../core/policy/policy.ts';
import { BadInput, readCall, readJsonObject } from '../../core/read-call.ts';
import { decodeText } from '../../core/text/decode.ts';
import { MIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { nameFor } from '../../platform/hash.ts';
import { readLines } from '../../platform/lines.ts';
import { PLATFORM } from '../../platform/locations.ts';
import { claudeRows } from './claude.ts';
import { codexRows } from './codex.ts';
import type { TranscriptFile } from './files.ts';
import type { RecordedCall, RowReader } from './format.ts';
import { keepLatest } from './latest.ts';
import { ledgerRows } from './ledger.ts';
import { createRejudge } from './rejudge.ts';
import { countCall, emptyReport, type Report, sortGroups, type TranscriptLine } from './report.ts';

interface ReplayOptions {
  readonly home: string;
  readonly env: Environment;
  readonly draft?: PolicyFile;
  readonly mostExamples: number;
  onProgress(bytes: number, calls: number): void;
}

const FORMATS: readonly (() => RowReader)[] = [claudeRows, codexRows, ledgerRows];
const REMEMBERED_STAMPS = 100_000;
/** No model writes a call this long, and parsing a line takes many times its size in memory. */
const LINE_MIB = 8;
const LINE_BYTES = LINE_MIB * MIB;

/** Judges every call in the sources, a line at a time. Its memory does not grow with their size. */
export async function replay(sources: readonly TranscriptFile[], options: ReplayOptions): Promise<Report> {
  const { home, env, draft, mostExamples, onProgress } = options;
  const report = emptyReport(draft !== undefined);
  const rejudge = createRejudge(home, env, draft);
  const firstFileWith = keepLatest<string>(REMEMBERED_STAMPS);
  let bytes = 0;

  function take({ call: given, stamp, ...circumstances }: RecordedCall, place: TranscriptLine): void {
    const call = { ...readCall(given, { home, platform: PLATFORM }), ...circumstances };
    const first = stamp && firstFileWith(nameFor(stamp + JSON.stringify([call.cwd, call.input])), () => place.file);
    if (first && first !== place.file) report.copiedCalls += 1;
    else countCall(report, rejudge(call), place, mostExamples);
  }

  /** One bad call does not hide the others on its line. */
  function takeLine(content: Buffer, readers: readonly RowReader[], place: TranscriptLine): void {
    const causes: string[] = [];
    const trying = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        causes.push(messageOf(error));
      }
    };
    trying(() => {
      if (content.length > LINE_BYTES) throw new BadInput(`it is over the limit of ${LINE_MIB} MiB`);
      const row = readJsonObject(content);
      for (const recorded of readers.flatMap((read) => read(row))) {
        if (recorded === 'opaque') report.opaqueCalls += 1;
        else trying(() => take(recorded, place));
      }
    });
    const [cause] = causes;
    if (cause === undefined) return;
    report.unreadableLines += 1;
    report.firstUnreadable ??= { ...place, cause };
  }

  for (const { file } of sources) {
    const readers = FORMATS.map((open) => open());
    const stream = createReadStream(file);
    let line = 0;
    try {
      for await (const content of readLines(stream, LINE_BYTES)) {
        line += 1;
        if (!isBlank(content)) {
          report.lines += 1;
          takeLine(content, readers, { file, line });
        }
        onProgress(bytes + stream.bytesRead, report.calls);
      }
      report.files += 1;
    } catch (error) {
      report.unreadableFiles.push({ file, cause: (error as NodeJS.ErrnoException).code ?? messageOf(error) });
    }
    bytes += stream.bytesRead;
  }
  sortGroups(report);
  return report;
}

function isBlank(line: Buffer): boolean {
  return !line.includes('{') && decodeText(line).trim() === '';
}
