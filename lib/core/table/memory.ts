import { sumOf } from "../lists.ts";
import type { DueWorkItem, Lease, Row, RowKey, Table, WorkItem, WriteCondition } from "./table.ts";

type Shelf = Map<string, Row<unknown>>;

interface Partition {
  /** Rows are shelved by their sort key up to its last `#`, so that a query passes over most of a partition. */
  shelves: Map<string, Shelf>;
  /** Absent until it is first enqueued. */
  revision: string | undefined;
  dueAt: number | undefined;
  note: unknown;
  lease: { holder: string; until: number } | undefined;
}

const shelfOf = (sort: string): string => sort.slice(0, sort.lastIndexOf("#") + 1);

function allows(condition: WriteCondition, stored: Row<unknown> | undefined, stamp: string | undefined): boolean {
  if (condition.if === "newer") return !stored || (stored.stamp ?? "") < (stamp ?? "");
  return condition.stamp === undefined ? !stored : stored?.stamp === condition.stamp;
}

/** The table behind `explain` and `replay`. Rows never expire. */
export function memoryTable(): Table {
  const partitions = new Map<string, Partition>();
  /** In the order of their first enqueueing, which is the order in which the sweep wakes them. */
  const workItems: [string, Partition][] = [];

  function opened(name: string): Partition {
    let partition = partitions.get(name);
    if (!partition) {
      partition = { shelves: new Map(), revision: undefined, dueAt: undefined, note: undefined, lease: undefined };
      partitions.set(name, partition);
    }
    return partition;
  }

  const shelf = ({ partition, sort }: RowKey): Shelf | undefined =>
    partitions.get(partition)?.shelves.get(shelfOf(sort));

  function newShelf({ partition, sort }: RowKey): Shelf {
    const rows: Shelf = new Map();
    opened(partition).shelves.set(shelfOf(sort), rows);
    return rows;
  }

  function select(partition: string, prefix: string, from = ""): Row<unknown>[] {
    const found: Row<unknown>[] = [];
    partitions.get(partition)?.shelves.forEach((rows, name) => {
      const whole = name.startsWith(prefix);
      if (!whole && !prefix.startsWith(name)) return;
      if (whole && from <= name) for (const row of rows.values()) found.push(row);
      else for (const row of rows.values()) if (row.sort.startsWith(prefix) && row.sort >= from) found.push(row);
    });
    return found;
  }

  async function enqueue(partition: string, revision: string, dueAt: number): Promise<void> {
    const workItem = opened(partition);
    if (workItem.revision === undefined) workItems.push([partition, workItem]);
    workItem.revision = revision;
    workItem.dueAt = dueAt;
  }

  return {
    get: async <T>(key: RowKey) => shelf(key)?.get(key.sort) as Row<T> | undefined,
    query: async <T>(partition: string, prefix: string, from?: string) => select(partition, prefix, from) as Row<T>[],

    async count(partition: string, prefix: string): Promise<number> {
      const shelves = partitions.get(partition)?.shelves ?? [];
      const within = [...shelves].filter(([name]) => name.startsWith(prefix));
      return prefix.endsWith("#") ? sumOf(within, ([, rows]) => rows.size) : select(partition, prefix).length;
    },

    async put<T>(row: Row<T>, condition?: WriteCondition): Promise<boolean> {
      const rows = shelf(row) ?? newShelf(row);
      const stored = condition && rows.get(row.sort);
      if (condition && !allows(condition, stored, row.stamp)) {
        return row.stamp !== undefined && stored?.stamp === row.stamp;
      }
      rows.set(row.sort, row);
      return true;
    },

    async delete(key: RowKey, upToStamp?: string): Promise<void> {
      const rows = shelf(key);
      if (upToStamp === undefined || (rows?.get(key.sort)?.stamp ?? "") <= upToStamp) rows?.delete(key.sort);
    },

    async workItem<T>(partition: string): Promise<WorkItem<T> | undefined> {
      const workItem = partitions.get(partition);
      if (workItem?.revision === undefined) return undefined;
      return { dueAt: workItem.dueAt, held: workItem.lease !== undefined, note: workItem.note as T | undefined };
    },

    enqueue,

    async enqueueBy(partition: string, revision: string, dueAt: number): Promise<void> {
      if ((partitions.get(partition)?.dueAt ?? Number.POSITIVE_INFINITY) > dueAt)
        await enqueue(partition, revision, dueAt);
    },

    async lease(partition: string, holder: string, now: number, until: number): Promise<Lease | undefined> {
      const workItem = partitions.get(partition);
      if (workItem?.revision === undefined || workItem.dueAt === undefined || workItem.dueAt > now) return undefined;
      if (workItem.lease && workItem.lease.holder !== holder && workItem.lease.until > now) return undefined;
      workItem.lease = { holder, until };
      return { partition, holder, revision: workItem.revision };
    },

    async release(lease: Lease, dueAt: number | undefined, note?: unknown): Promise<"released" | "enqueued" | "lost"> {
      const workItem = partitions.get(lease.partition);
      if (workItem?.lease?.holder !== lease.holder) return "lost";
      workItem.lease = undefined;
      if (workItem.revision !== lease.revision) return "enqueued";
      workItem.dueAt = dueAt;
      workItem.note = note;
      return "released";
    },

    async due(time: number): Promise<DueWorkItem[]> {
      const due: DueWorkItem[] = [];
      for (const [partition, { dueAt }] of workItems)
        if (dueAt !== undefined && dueAt <= time) due.push({ partition, dueAt });
      return due;
    },
  };
}
