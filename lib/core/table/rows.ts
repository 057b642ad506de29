import type { RowKind, StoredAlike } from "./row-kind.ts";
import type { Row, RowKey, Table, WorkItem } from "./table.ts";

const UPDATE_ATTEMPTS = 25;

export interface Conversion<T, Stored> {
  toStored(value: T): Stored;
  fromStored(stored: Stored): T;
}

/** One kind of record: the rows of a partition whose sort keys share a prefix. A class, as each wake-up makes many. */
export class Rows<T> {
  constructor(
    private readonly table: Table,
    private readonly partition: string,
    private readonly prefix: string,
    private readonly conversion?: Conversion<T, unknown>,
    private readonly version?: number,
  ) {}

  private key(id: string): RowKey {
    return { partition: this.partition, sort: this.prefix + id };
  }

  private row(id: string, value: T, stamp?: string, expiresAt?: number): Row<unknown> {
    const stored = this.conversion ? this.conversion.toStored(value) : value;
    return {
      partition: this.partition,
      sort: this.prefix + id,
      value: stored,
      stamp,
      expiresAt,
      version: this.version,
    };
  }

  private read({ value }: Row<unknown>): T {
    return this.conversion ? this.conversion.fromStored(value) : (value as T);
  }

  async get(id: string): Promise<T | undefined> {
    const row = await this.table.get(this.key(id));
    return row && this.read(row);
  }

  async all(idPrefix = ""): Promise<T[]> {
    return (await this.table.query(this.partition, this.prefix + idPrefix)).map((row) => this.read(row));
  }

  /** As `all`, with their ids, and none whose id is before `fromId`. */
  async entries(idPrefix: string, fromId?: string): Promise<[id: string, value: T][]> {
    const rows = await this.table.query(this.partition, this.prefix + idPrefix, fromId && this.prefix + fromId);
    return rows.map((row) => [row.sort.slice(this.prefix.length), this.read(row)]);
  }

  /** Those of this kind among rows that were read from its partition. */
  among(rows: readonly Row<unknown>[]): T[] {
    return rows.filter(({ sort }) => sort.startsWith(this.prefix)).map((row) => this.read(row));
  }

  count(): Promise<number> {
    return this.table.count(this.partition, this.prefix);
  }

  async put(id: string, value: T, expiresAt?: number): Promise<void> {
    await this.table.put(this.row(id, value, undefined, expiresAt));
  }

  /** Keeps whichever version has the greater rank. */
  putIfNewer(id: string, value: T, rank: string, expiresAt?: number): Promise<boolean> {
    return this.table.put(this.row(id, value, rank, expiresAt), { if: "newer" });
  }

  /** True for the first claimant alone, however often it asks. */
  claim(id: string, value: T, claimant: string, expiresAt?: number): Promise<boolean> {
    return this.table.put(this.row(id, value, claimant, expiresAt), { if: "unchanged", stamp: undefined });
  }

  /** Applies `change` to the latest value, again if another writer got in between. Nothing from it means no write. */
  async update(
    id: string,
    token: string,
    change: (value: T | undefined) => T | undefined,
    expiresAt?: number,
  ): Promise<T | undefined> {
    for (let attempt = 0; attempt < UPDATE_ATTEMPTS; attempt++) {
      const stored = await this.table.get(this.key(id));
      const value = change(stored && this.read(stored));
      if (value === undefined) return undefined;
      const row = this.row(id, value, token, expiresAt);
      if (await this.table.put(row, { if: "unchanged", stamp: stored?.stamp })) return value;
    }
    throw new Error(`too many writers for ${this.prefix.slice(0, -1)} in ${this.partition}`);
  }

  /** Gives an expiry to the rows that have none. The caller holds their partition's lease. */
  async expire(expiresAt: number): Promise<void> {
    for (const row of await this.table.query(this.partition, this.prefix)) {
      if (row.expiresAt === undefined) await this.table.put({ ...row, expiresAt });
    }
  }

  /** Leaves a version with a greater rank, which has come since this one was read. A stamp may go on after its rank. */
  deleteUnlessNewer(id: string, rank: string): Promise<void> {
    return this.table.delete(this.key(id), `${rank}~`);
  }

  delete(id: string): Promise<void> {
    return this.table.delete(this.key(id));
  }
}

/** Compiles only while `T` has exactly the fields of the stored type. Once they differ, use `convertedRows`. */
export const storedRows = <T, Stored>(
  table: Table,
  kind: RowKind<Stored> & NoInfer<StoredAlike<T, Stored>>,
  name = "",
): Rows<T> => new Rows(table, kind.partition + name, kind.prefix, undefined, kind.version);

export const convertedRows = <T, Stored>(
  table: Table,
  kind: RowKind<Stored>,
  conversion: Conversion<T, NoInfer<Stored>>,
  name = "",
): Rows<T> => new Rows(table, kind.partition + name, kind.prefix, conversion, kind.version);

/** A work item whose note has exactly the fields of the stored type. */
export const workItemWithNote = <T, Stored>(
  table: Table,
  kind: RowKind<Stored> & NoInfer<StoredAlike<T, Stored>>,
  name: string,
): Promise<WorkItem<T> | undefined> => table.workItem(kind.partition + name);
