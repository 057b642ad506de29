// History has a partition for each UTC day, which holds the incidents that opened on it.

import { concurrently } from "../../core/concurrently.ts";
import { sameAsStored } from "../../core/json.ts";
import type { BasePorts } from "../../core/ports.ts";
import { convertedRows, type Rows, storedRows } from "../../core/table/rows.ts";
import type { Table } from "../../core/table/table.ts";
import { days, iso } from "../../core/time.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { openingOf } from "../episodes.ts";
import { FORMAT_1 } from "../format-1.ts";
import type { HistoryEntry, RunbookFix } from "./entry.ts";
import { SHARING_NAMES } from "./shared-names.ts";

export const HISTORY_DAYS = 90;

type HistoryPorts = Pick<BasePorts, "table" | "now">;

const dayOf = (time: number): string => iso(time).slice(0, 10);
const entryRows = (table: Table, time: number): Rows<HistoryEntry> =>
  convertedRows(table, FORMAT_1.historyEntry, SHARING_NAMES, dayOf(time));
const fixRows = (table: Table, time: number): Rows<RunbookFix[]> =>
  storedRows(table, FORMAT_1.historyFixes, dayOf(time));
const startRows = (table: Table): Rows<number> => storedRows(table, FORMAT_1.historyStart);

/** The id alone says where the row is, so a repeat finds it and writes nothing. The caller holds a lease. */
async function revise<T>(
  { table, now }: HistoryPorts,
  rowsOn: (table: Table, time: number) => Rows<T>,
  incident: string,
  change: (stored: T | undefined) => T | undefined,
): Promise<void> {
  const openedAt = openingOf(incident);
  const expiresAt = openedAt + days(HISTORY_DAYS + 1);
  if (expiresAt <= now()) return;
  const rows = rowsOn(table, openedAt);
  const stored = await rows.get(incident);
  const value = change(stored);
  if (value === undefined) {
    if (stored) await rows.delete(incident);
  } else if (!sameAsStored(stored, value)) await rows.put(incident, value, expiresAt);
}

export const reviseEntry = (
  ports: HistoryPorts,
  incident: string,
  change: (stored: HistoryEntry | undefined) => HistoryEntry | undefined,
): Promise<void> => revise(ports, entryRows, incident, change);

export const storeFixes = (ports: HistoryPorts, incident: string, fixes: RunbookFix[]): Promise<void> =>
  revise(ports, fixRows, incident, () => (fixes.length > 0 ? fixes : undefined));

/** Notes when recording began, so that the time before it is not taken for a quiet one. */
export async function markHistoryStart({ table, now, token }: BasePorts): Promise<void> {
  const rows = startRows(table);
  if ((await rows.get(CURRENT)) === undefined) await rows.claim(CURRENT, now(), token());
}

export interface StoredHistory {
  /** Before this, nothing was recorded or nothing is kept. */
  recordedFrom: number;
  entries: HistoryEntry[];
  fixes: RunbookFix[];
}

/** All the days that these times touch, as far as they are kept. */
export async function readHistory({ table, now }: HistoryPorts, from: number, until: number): Promise<StoredHistory> {
  const keptFrom = now() - days(HISTORY_DAYS);
  const first = Math.floor(Math.max(from, keptFrom) / days(1));
  const length = Math.floor(until / days(1)) - first + 1;
  const times = Array.from({ length }, (_, index) => days(first + index));
  const [start = now(), entries, fixes] = await Promise.all([
    startRows(table).get(CURRENT),
    concurrently(times, (time) => entryRows(table, time).all()),
    concurrently(times, (time) => fixRows(table, time).all()),
  ]);
  return {
    recordedFrom: Math.max(start, keptFrom),
    entries: entries.flat().filter(({ openedAt }) => openedAt >= keptFrom),
    fixes: fixes.flat(2),
  };
}
