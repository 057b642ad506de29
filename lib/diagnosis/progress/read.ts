import { concurrently } from "../../core/concurrently.ts";
import { compareText, joined } from "../../core/lists.ts";
import type { Table } from "../../core/table/table.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { familyOf } from "../engine/problems/objects.ts";
import { namespacePrefix, progressId } from "../rows.ts";
import type { ProgressSignal } from "../signal.ts";
import { newestOf, type ProgressBatch } from "./batch.ts";
import { type LogCursor, placeInLog, podsPrefix, progressLog } from "./rows.ts";

/** The rows that some of a cluster's progress was read from. */
export interface ProgressRows {
  /** Our clock, before they were read. */
  readAt: number;
  cursors: LogCursor[];
  /** By namespace. */
  logs: Map<string, ProgressBatch[]>;
  /** The ids of the signals that have a row of their own. */
  single: Set<string>;
}

/** The newest version of each progress signal in these namespaces, where "" stands for what has none. */
export async function readProgress(
  table: Table,
  cluster: string,
  namespaces: Iterable<string>,
  readAt: number,
): Promise<{ progress: ProgressSignal[]; rows: ProgressRows }> {
  const { batches, cursors } = progressLog(table, cluster);
  const rows: ProgressRows = {
    readAt,
    cursors: (await cursors.get(CURRENT)) ?? [],
    logs: new Map(),
    single: new Set(),
  };
  const starts = new Map(rows.cursors.map(({ namespace, at }) => [namespace, placeInLog(namespace, at)]));
  const found = await concurrently([...new Set(namespaces)], async (namespace) => {
    const entries = await batches.entries(namespacePrefix(namespace), starts.get(namespace));
    const log: ProgressBatch[] = [];
    const signals: ProgressSignal[][] = [];
    for (const [id, value] of entries.sort(([a], [b]) => compareText(a, b))) {
      if ("signals" in value) log.push(value);
      else if (id === progressId(value)) rows.single.add(id);
      signals.push("signals" in value ? value.signals : [value]);
    }
    rows.logs.set(namespace, log);
    return newestOf(joined(signals));
  });
  return { progress: joined(found), rows };
}

/** Progress of a workload's pods that includes the last pull of each container. It reads no batch. */
export async function readPulls(table: Table, cluster: string, workload: string): Promise<ProgressSignal[]> {
  const rows = await progressLog(table, cluster).batches.all(podsPrefix(workload));
  return rows.flatMap((row) => ("signals" in row || familyOf(row.object, row.owner, row.node) !== workload ? [] : row));
}
