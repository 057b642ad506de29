// A namespace's rows sort as its batches, oldest first, and then its single signals. So one query reads all that
// follows its cursor. Single signals are the last pull of each workload, the sweep's own, and what format 1 stored.
import { type Rows, storedRows } from "../../core/table/rows.ts";
import type { Table } from "../../core/table/table.ts";
import { rankOf } from "../engine/signals.ts";
import { FORMAT_2 } from "../format-2.ts";
import { namespacePrefix } from "../rows.ts";
import type { ProgressSignal } from "../signal.ts";
import type { ProgressBatch } from "./batch.ts";

/** Where a namespace's latest summary lies. It is only a hint: reading from any earlier place gives the same. */
export interface LogCursor {
  namespace: string;
  at: number;
}

export interface ProgressLog {
  batches: Rows<ProgressBatch | ProgressSignal>;
  cursors: Rows<LogCursor[]>;
}

export const progressLog = (table: Table, cluster: string): ProgressLog => ({
  batches: storedRows(table, FORMAT_2.progress, cluster),
  cursors: storedRows(table, FORMAT_2.cursors, cluster),
});

/** What the ids of this moment's batches start with. */
export const placeInLog = (namespace: string, at: number): string => `${namespacePrefix(namespace)}!${rankOf(at)}`;

/** What the ids of single signals about a workload's pods start with. */
export const podsPrefix = (workload: string): string => `${namespacePrefix(workload.split("/")[0])}Pod/${workload}`;
