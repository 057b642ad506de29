/** The newest format that this release reads. Each row says which format it needs, and most need only the first. */
export const RECORD_VERSION = 2;

export interface RowKey {
  partition: string;
  sort: string;
}

export interface Row<T> extends RowKey {
  /** Plain JSON data. Callers never change a value that they have stored or read. */
  value: T;
  /** What conditional writes compare: an ASCII string that orders versions of a row, or names its writer. */
  stamp?: string;
  /** The row may be deleted some time after this. Reads return it until it is. */
  expiresAt?: number;
  /** Its format, if that is not the first. A release that knows only older ones refuses to read it. */
  version?: number;
}

export type WriteCondition =
  /** The row is absent, or its stamp sorts before the new one. */
  | { if: "newer" }
  /** The row has this stamp, or is absent when none is given. */
  | { if: "unchanged"; stamp: string | undefined };

/** A work item's lease, with the revision that it had when it was taken. */
export interface Lease {
  partition: string;
  holder: string;
  revision: string;
}

export interface WorkItem<T> {
  dueAt?: number;
  /** A worker has taken it and not given it back. */
  held: boolean;
  /** What its last worker left for those who would enqueue it. */
  note?: T;
}

export interface DueWorkItem {
  partition: string;
  dueAt: number;
}

/**
 * One key-value table. Reads of rows are consistent, and every write touches one item.
 * Beside its rows a partition may have a work item, which says when it next needs a worker and who is at work on it.
 */
export interface Table {
  get<T>(key: RowKey): Promise<Row<T> | undefined>;
  /** The rows whose sort key starts with `prefix`, and is not before `from`, in no promised order. Never the work item. */
  query<T>(partition: string, prefix: string, from?: string): Promise<Row<T>[]>;
  count(partition: string, prefix: string): Promise<number>;
  /** False when the condition fails. A write that finds its own stamp already stored has succeeded. */
  put<T>(row: Row<T>, condition?: WriteCondition): Promise<boolean>;
  /** With `upToStamp`, a row whose stamp sorts after that stays. */
  delete(key: RowKey, upToStamp?: string): Promise<void>;

  workItem<T>(partition: string): Promise<WorkItem<T> | undefined>;
  /** Gives the work item a new revision and makes it due at `now`, creating it if need be. A lease stays as it is. */
  enqueue(partition: string, revision: string, now: number): Promise<void>;
  /** As `enqueue`, but for a later time. One that is due by then stays as it is. */
  enqueueBy(partition: string, revision: string, dueAt: number): Promise<void>;
  /** Takes the work item if it is due at `now` and nobody else holds it then. The lease lapses at `until`. */
  lease(partition: string, holder: string, now: number, until: number): Promise<Lease | undefined>;
  /**
   * Gives the lease back, with the next due time and note, or none. If the item was enqueued meanwhile it stays due,
   * and the answer is `enqueued`. If the lease has passed to another holder nothing changes, and the answer is `lost`.
   */
  release(lease: Lease, dueAt: number | undefined, note?: unknown): Promise<"released" | "enqueued" | "lost">;
  /** Work items due at or before `time`. Only a hint: it may lag behind writes. */
  due(time: number): Promise<DueWorkItem[]>;
}
