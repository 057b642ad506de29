import { digest } from "../core/digest.ts";
import { type Rows, storedRows } from "../core/table/rows.ts";
import type { Table } from "../core/table/table.ts";
import type { IncidentRecord, StoredMember } from "./episodes.ts";
import { FORMAT_1 } from "./format-1.ts";
import { FORMAT_2 } from "./format-2.ts";
import type { Incident } from "./incident.ts";

/** A fingerprint has this once it has had a large incident, and its members then go to shards. It never expires. */
export interface Rest {
  /** The time before which it will not read its members again. */
  until: number;
  /** Whether it still was, when they were last read. */
  isLarge: boolean;
}

export const restIn = (stored: Rest | number | undefined): Rest | undefined =>
  typeof stored === "object" ? stored : undefined;

export interface IncidentStore {
  record: Rows<IncidentRecord>;
  /** Those that were stored before it had shards. */
  members: Rows<StoredMember>;
  past: Rows<Incident>;
  /** Format 1 stored only the time, and had no shards. */
  rest: Rows<Rest | number>;
}

export const memberId = ({ cluster, openedAt }: StoredMember): string => `${cluster}/${openedAt}`;

export const incidentStore = (table: Table, fingerprint: string): IncidentStore => ({
  record: storedRows(table, FORMAT_1.record, fingerprint),
  members: storedRows(table, FORMAT_1.member, fingerprint),
  past: storedRows(table, FORMAT_1.past, fingerprint),
  rest: storedRows(table, FORMAT_2.rest, fingerprint),
});

/** Never change this: members would be left behind in the shards that they had. */
export const SHARDS = [0, 1, 2, 3, 4, 5, 6, 7];

export const shardOf = ({ cluster }: StoredMember): number => Number.parseInt(digest(cluster, 1), 16) % SHARDS.length;

/** A partition takes 1,000 write units a second, and a whole fleet's members come faster. */
export const memberShard = (table: Table, fingerprint: string, shard: number): Rows<StoredMember> =>
  storedRows(table, FORMAT_1.member, `#${shard}#${fingerprint}`);

/** From an incident's id to its fingerprint. */
export const incidentIds = (table: Table): Rows<string> => storedRows(table, FORMAT_1.incidentId);

export interface IncidentIndex {
  /** Every fingerprint that has an incident on record. */
  fingerprints: Rows<string>;
  /** Those whose incident is open, and for a moment those that have just closed. */
  open: Rows<string>;
}

export const incidentIndex = (table: Table): IncidentIndex => ({
  fingerprints: storedRows(table, FORMAT_1.fingerprint),
  open: storedRows(table, FORMAT_1.open),
});
