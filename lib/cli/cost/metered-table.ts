import { type Item, number, toItem, workItemKey } from "../../core/table/dynamo-items.ts";
import { memoryTable } from "../../core/table/memory.ts";
import type { Row, RowKey, Table } from "../../core/table/table.ts";

export interface Capacity {
  requests: number;
  writeUnits: number;
  readUnits: number;
}

export interface MeteredTable {
  /** The table, telling `charge` what DynamoDB would bill for each call. */
  chargedTo(charge: (capacity: Capacity) => void): Table;
  storedBytes(): number;
}

const WRITE_UNIT = 1024;
const READ_UNIT = 4096;
const PAGE = 1024 * 1024;
/** DynamoDB bills this much storage for each item, beyond its attributes. */
const ITEM_OVERHEAD = 100;
/** A work item without its name and its note. */
const WORK_ITEM_BYTES = 160;
/** As many as lib/core/table/dynamo.ts asks. */
const DUE_SHARDS = 4;
/** Partitions that gain rows with every cluster, or with every incident. */
const FLEET_WIDE = /^(clusters|feeds|census|incidents|images#.*|workload#.*)$/;

/** Names and text count as UTF-8, and a number takes a byte for two digits, and one more. */
export const itemBytes = (item: Item): number =>
  Object.entries(item).reduce(
    (sum, [name, { S = "", N, B }]) =>
      sum + name.length + (N ? Math.ceil(N.length / 2) + 1 : Buffer.byteLength(B ?? S)),
    0,
  );

const units = (bytes: number, unit: number): number => Math.max(1, Math.ceil(bytes / unit));

/** An entry of the index is added or removed with one write, and moved with two. */
const indexWrites = (before: number | undefined, after: number | undefined): number =>
  before === after ? 0 : Number(before !== undefined) + Number(after !== undefined);

/** A memory table for a sample of a fleet that is `scale` times as large, whose fleet-wide queries read as much more. */
export function meteredTable(scale: number): MeteredTable {
  const table = memoryTable();
  const sizes = new WeakMap<Row<unknown>, number>();
  const dueTimes = new Map<string, number | undefined>();
  const noteBytes = new Map<string, number>();
  const workItemBytes = (partition: string): number =>
    WORK_ITEM_BYTES + partition.length + (noteBytes.get(partition) ?? 0);
  let stored = 0;

  function sizeOf(row: Row<unknown> | undefined): number {
    if (!row) return 0;
    const size = sizes.get(row) ?? itemBytes(toItem(row));
    sizes.set(row, size);
    return size;
  }
  const storageOf = (row: Row<unknown> | undefined): number => (row ? sizeOf(row) + ITEM_OVERHEAD : 0);

  function chargedTo(charge: (capacity: Capacity) => void): Table {
    const write = (writeUnits: number, requests = 1): void => charge({ requests, writeUnits, readUnits: 0 });
    const read = (bytes: number): void =>
      charge({ requests: units(bytes, PAGE), writeUnits: 0, readUnits: units(bytes, READ_UNIT) });

    function writeWorkItem(partition: string, dueAt: number | undefined): void {
      write(units(workItemBytes(partition), WRITE_UNIT) + indexWrites(dueTimes.get(partition), dueAt));
      dueTimes.set(partition, dueAt);
    }

    async function query<T>(partition: string, prefix: string, from?: string): Promise<Row<T>[]> {
      const found = await table.query<T>(partition, prefix, from);
      read(found.reduce((sum, row) => sum + sizeOf(row), 0) * (FLEET_WIDE.test(partition) ? scale : 1));
      return found;
    }

    return {
      query,
      // Counting reads the items all the same.
      count: async (partition, prefix) => (await query(partition, prefix)).length,
      async get<T>(key: RowKey) {
        const row = await table.get<T>(key);
        read(sizeOf(row));
        return row;
      },
      // A write costs the larger of the old item and the new, even when its condition fails.
      async put(row, condition) {
        const before = await table.get(row);
        const written = await table.put(row, condition);
        write(units(Math.max(sizeOf(before), sizeOf(row)), WRITE_UNIT));
        if (written) stored += storageOf(row) - storageOf(before);
        return written;
      },
      async delete(key, upToStamp) {
        const before = await table.get(key);
        write(units(sizeOf(before), WRITE_UNIT));
        await table.delete(key, upToStamp);
        stored -= storageOf(before) - storageOf(await table.get(key));
      },
      workItem<T>(partition: string) {
        read(workItemBytes(partition));
        return table.workItem<T>(partition);
      },
      enqueue(partition, revision, now) {
        writeWorkItem(partition, now);
        return table.enqueue(partition, revision, now);
      },
      enqueueBy(partition, revision, dueAt) {
        writeWorkItem(partition, Math.min(dueAt, dueTimes.get(partition) ?? dueAt));
        return table.enqueueBy(partition, revision, dueAt);
      },
      lease(...request) {
        write(units(workItemBytes(request[0]), WRITE_UNIT));
        return table.lease(...request);
      },
      async release(lease, dueAt, note) {
        const outcome = await table.release(lease, dueAt, note);
        noteBytes.set(lease.partition, JSON.stringify(note ?? null).length);
        if (outcome === "released") writeWorkItem(lease.partition, dueAt);
        else write(2, 2);
        return outcome;
      },
      async due(time) {
        const due = await table.due(time);
        const entry = (partition: string): Item => ({
          ...workItemKey(partition),
          dueShard: number(0),
          dueAt: number(time),
        });
        const bytes = scale * due.reduce((sum, { partition }) => sum + itemBytes(entry(partition)), 0);
        // An index is read eventually, at half the price.
        const readUnits = (DUE_SHARDS * units(bytes / DUE_SHARDS, READ_UNIT)) / 2;
        charge({ requests: DUE_SHARDS, writeUnits: 0, readUnits });
        return due;
      },
    };
  }

  return { chargedTo, storedBytes: () => stored };
}
