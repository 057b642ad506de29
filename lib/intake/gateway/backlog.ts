// A heartbeat says that all before it has been sent. So it must not be stored past what still waits on the queue.
import type { BasePorts } from "../../core/ports.ts";
import { type Rows, storedRows } from "../../core/table/rows.ts";
import type { Table } from "../../core/table/table.ts";
import { days, iso } from "../../core/time.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { FORMAT_1 } from "../format-1.ts";

type BacklogPorts = Pick<BasePorts, "table" | "now">;

/** As long as the events queue keeps a message. */
const BACKLOG_KEPT = days(4);

const backlogRows = (table: Table, cluster: string): Rows<boolean> => storedRows(table, FORMAT_1.backlog, cluster);

/** Whether the gateway has queued something of this cluster, and no heartbeat has yet followed it through the queue. */
export const hasBacklog = async (table: Table, cluster: string): Promise<boolean> =>
  (await backlogRows(table, cluster).get(CURRENT)) === true;

/** Call it just before queueing. */
export async function startBacklog({ table, now }: BacklogPorts, cluster: string): Promise<void> {
  await backlogRows(table, cluster).putIfNewer(CURRENT, true, iso(now()), now() + BACKLOG_KEPT);
}

/** A heartbeat that was queued at `sentAt` has been stored. A backlog that began later stays. */
export async function endBacklog({ table, now }: BacklogPorts, cluster: string, sentAt: number): Promise<void> {
  if (!(await hasBacklog(table, cluster))) return;
  await backlogRows(table, cluster).putIfNewer(CURRENT, false, `${iso(sentAt)}+`, now() + BACKLOG_KEPT);
}
