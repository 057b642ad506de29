import type { Row, Table } from "../core/table/table.ts";
import { partitionOf } from "../core/work/partition.ts";
import { type Episode, episodesOf, type IncidentRecord, type Member } from "./episodes.ts";
import { type IncidentStore, incidentStore } from "./rows.ts";

export interface StoredIncident {
  store: IncidentStore;
  /** Its whole partition, which also holds what has been said of it. */
  rows: Row<unknown>[];
  record?: IncidentRecord;
  members: Member[];
  /** Oldest first. Only the last can be open. */
  episodes: Episode[];
}

/** One query, as most incidents are smaller than the unit that each read is billed by. */
export async function readIncident(table: Table, fingerprint: string): Promise<StoredIncident> {
  const store = incidentStore(table, fingerprint);
  const rows = await table.query(partitionOf("incident", fingerprint), "");
  const [record] = store.record.among(rows);
  const members = store.members.among(rows);
  return { store, rows, record, members, episodes: episodesOf(record, members) };
}
