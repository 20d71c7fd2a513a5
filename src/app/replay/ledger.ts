import { isVerdictRecord } from '../../state/ledger/record.ts';
import { isRefusalRecord } from '../../state/ledger/refusals.ts';
import { isCutShort } from '../../state/redaction/redact.ts';
import { type RowReader, stampOf } from './format.ts';

/** The gate's own ledger, or what `log --json` prints of it. */
export function ledgerRows(): RowReader {
  return (record) => {
    if (!isVerdictRecord(record) || !record.call || isRefusalRecord(record)) return [];
    const { call, id, time } = record;
    if (isCutShort(call.input)) return ['opaque'];
    const { planning, mode, needsPerson, typesUnseen } = call;
    return [{ call, planning, mode, needsPerson, typesUnseen, stamp: stampOf(id, time) }];
  };
}
