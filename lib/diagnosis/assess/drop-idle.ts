import { concurrently } from "../../core/concurrently.ts";
import { maxOf } from "../../core/lists.ts";
import type { BasePorts } from "../../core/ports.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { PROGRESS_EXPIRY, summaryOf, WRITTEN_WITHIN } from "../progress/batch.ts";
import type { ProgressRows } from "../progress/read.ts";
import { placeInLog, progressLog } from "../progress/rows.ts";
import { clusterStore, progressId } from "../rows.ts";
import type { Signal } from "../signal.ts";

/** They share a row. A namespace that loses its cursor is only read from the start again. */
const MOST_CURSORS = 2000;
/** Of progress that has rows of its own. The rest waits for the next assessment. */
const MOST_DELETED = 500;

async function summarise(
  { table, token }: BasePorts,
  cluster: string,
  rows: ProgressRows,
  idle: ReadonlySet<string>,
): Promise<void> {
  const at = rows.readAt - WRITTEN_WITHIN;
  const summaries = [...rows.logs].flatMap(([namespace, log]) => {
    const parts = summaryOf(log, at, (signal) => idle.has(progressId(signal)));
    return parts ? { namespace, parts } : [];
  });
  if (summaries.length === 0) return;

  const { batches, cursors } = progressLog(table, cluster);
  await concurrently(
    summaries.flatMap(({ namespace, parts }) => parts.map((part) => ({ namespace, part }))),
    ({ namespace, part }) => batches.put(placeInLog(namespace, at) + token(), part, maxOf(part.expiries ?? [], Number)),
  );
  // The cursors move last, so a crash leaves only copies.
  const moved = new Set(summaries.map(({ namespace }) => namespace));
  const others = rows.cursors.filter((cursor) => !moved.has(cursor.namespace) && cursor.at + PROGRESS_EXPIRY > at);
  const all = [...[...moved].map((namespace) => ({ namespace, at })), ...others];
  await cursors.put(CURRENT, all.slice(0, MOST_CURSORS), at + PROGRESS_EXPIRY);
}

/** Lets go of idle signals, once the findings are stored. Those in a batch go when their log is next summarised. */
export async function dropIdle(
  ports: BasePorts,
  cluster: string,
  rows: ProgressRows,
  idle: readonly Signal[],
): Promise<void> {
  const { failures, progress } = clusterStore(ports.table, cluster);
  const ids = idle.flatMap((signal) => (signal.type === "progress" ? progressId(signal) : []));
  await concurrently(
    idle.filter(({ type }) => type === "failure"),
    ({ key, rank }) => failures.deleteUnlessNewer(key, rank),
  );
  await concurrently(ids.filter((id) => rows.single.has(id)).slice(0, MOST_DELETED), (id) => progress.delete(id));
  await summarise(ports, cluster, rows, new Set(ids));
}
