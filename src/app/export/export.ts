import { join } from 'node:path';
import defer * as lockfile from 'proper-lockfile';
import { counted } from '../../core/text/counts.ts';
import { KIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { makePrivateFolder } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { linesOf, parseRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import { linesPast, positionsNow } from '../../state/ledger/follow.ts';
import { isVerdictRecord } from '../../state/ledger/record.ts';
import type { Collector } from './collector.ts';
import { filesLost, readCursor, saveCursor } from './cursor.ts';
import { gapLog, type LogRecord, verdictLog } from './logs.ts';
import { BadBatch, type Receipt, sendLogs } from './send.ts';

interface ExportOptions {
  readonly home: string;
  readonly collector: Collector;
  /** Whether to go on past a batch that the collector calls bad or too large. */
  readonly skipRefused?: boolean;
  wait(ms: number): Promise<unknown>;
}

interface ExportReport {
  /** Records that the collector took. */
  sent: number;
  /** Records that it rejected, which are not sent again. */
  rejected: number;
  /** Lines that are damaged, or hold no verdict that this version knows. */
  unreadable: number;
  /** Ledger files that were deleted before they were sent to their end. */
  lostFiles: number;
  warnings: string[];
  /** Why the export stopped early. What it did not send is left for the next. */
  error?: string;
}

/** Of ledger text. It keeps a request under the 1 MiB at which many proxies stop. */
const BATCH_BYTES = 256 * KIB;
const MOST_WARNINGS = 10;

/** Sends what the collector has not yet answered for. A record may arrive twice, if an answer is lost. */
export async function exportLedger(options: ExportOptions): Promise<ExportReport> {
  const report: ExportReport = { sent: 0, rejected: 0, unreadable: 0, lostFiles: 0, warnings: [] };
  const folder = locationsOf(options.home).exports;
  const cursor = join(folder, `${nameFor(options.collector.url)}.json`);
  try {
    makePrivateFolder(folder);
    // A lock that is lost, as when the machine sleeps, can only lead to records being sent twice.
    const release = await lockfile.lock(cursor, { realpath: false, onCompromised: () => {} });
    await catchUp(cursor, options, report).finally(() => release().catch(() => {}));
  } catch (error) {
    const isLocked = (error as NodeJS.ErrnoException).code === 'ELOCKED';
    report.error = isLocked ? 'Another export to this collector is running.' : messageOf(error);
    if (error instanceof BadBatch) report.error += ' If the fault is in the batch, --skip-refused goes on without it.';
  }
  return report;
}

async function catchUp(cursor: string, options: ExportOptions, report: ExportReport): Promise<void> {
  const earlier = readCursor(cursor);
  const positions = positionsNow(options.home, earlier ?? []);
  const lost = earlier ? filesLost(earlier, positions) : 0;
  if (lost > 0) {
    const files = counted(lost, 'file was', 'files were');
    const message = `The ledger has outrun the export: ${files} rotated out or deleted before being sent to the end.`;
    report.lostFiles = lost;
    report.warnings.push(message);
    await send([gapLog(message, lost)], options);
  }
  // Saved before any record is sent, so that a loss during the very first outage shows too.
  saveCursor(cursor, positions);

  for (const position of positions) {
    for (const batch of batchesOf(linesPast(position))) {
      await sendBatch(batch, options, report);
      position.offset += batch.length;
      saveCursor(cursor, positions);
    }
  }
}

/** Cuts whole lines into runs of whole lines. */
function* batchesOf(lines: Buffer): Generator<Buffer> {
  for (let start = 0; start < lines.length; ) {
    const end = lines.indexOf('\n', Math.min(start + BATCH_BYTES, lines.length - 1)) + 1;
    yield lines.subarray(start, end);
    start = end;
  }
}

async function sendBatch(batch: Buffer, options: ExportOptions, report: ExportReport): Promise<void> {
  const records = linesOf(batch).map(parseRecord);
  const logs = records.flatMap((record) => (record && isVerdictRecord(record) ? [verdictLog(record)] : []));
  const { rejected, message } = logs.length > 0 ? await send(logs, options) : { rejected: 0, message: undefined };
  report.sent += logs.length - rejected;
  report.rejected += rejected;
  report.unreadable += records.length - logs.length;
  if (message && !report.warnings.includes(message) && report.warnings.length < MOST_WARNINGS) {
    report.warnings.push(message);
  }
}

async function send(logs: readonly LogRecord[], { collector, skipRefused, wait }: ExportOptions): Promise<Receipt> {
  try {
    return await sendLogs(collector, logs, wait);
  } catch (error) {
    if (skipRefused && error instanceof BadBatch) return { rejected: logs.length, message: error.message };
    throw error;
  }
}
