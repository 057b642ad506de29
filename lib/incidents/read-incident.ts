import { concurrently } from "../core/concurrently.ts";
import { joined } from "../core/lists.ts";
import type { Row, Table } from "../core/table/table.ts";
import { partitionOf } from "../core/work/partition.ts";
import { type Episode, episodesOf, type IncidentRecord, type KnownMembers, type Member } from "./episodes.ts";
import { type IncidentStore, incidentStore, memberId, memberShard, type Rest, restIn, SHARDS } from "./rows.ts";

export interface StoredIncident {
  store: IncidentStore;
  /** Its whole partition, which also holds what has been said of it. */
  rows: Row<unknown>[];
  record?: IncidentRecord;
  rest?: Rest;
  members: Member[];
  /** The rows outside its shards, with any that a shard has since outdated. */
  unsharded: Member[];
  /** Oldest first. Only the last can be open. */
  episodes: Episode[];
}

/** One query, as most incidents are smaller than the unit that each read is billed by. */
export async function readIncident(table: Table, fingerprint: string, known?: KnownMembers): Promise<StoredIncident> {
  const store = incidentStore(table, fingerprint);
  const rows = await table.query(partitionOf("incident", fingerprint), "");
  const [record] = store.record.among(rows);
  const rest = restIn(store.rest.among(rows)[0]);
  const unsharded = store.members.among(rows);
  const sharded = rest
    ? joined(await concurrently(SHARDS, (shard) => memberShard(table, fingerprint, shard).all()))
    : [];
  const moved = new Set(unsharded.length > 0 ? sharded.map(memberId) : []);
  const members = rest ? unsharded.filter((member) => !moved.has(memberId(member))).concat(sharded) : unsharded;
  return { store, rows, record, rest, members, unsharded, episodes: episodesOf(record, members, known) };
}
