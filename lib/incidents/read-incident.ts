import { concurrently } from "../core/concurrently.ts";
import { joined } from "../core/lists.ts";
import type { Row, Table } from "../core/table/table.ts";
import { partitionOf } from "../core/work/partition.ts";
import { type Episode, episodesOf, type IncidentRecord, type KnownMembers, type Member } from "./episodes.ts";
import { FORMAT_1 } from "./format-1.ts";
import { type IncidentStore, incidentStore, memberId, memberShard, type Rest, restIn, SHARDS } from "./rows.ts";

export interface StoredIncident {
  store: IncidentStore;
  /** The rest of its partition, which also holds what has been said of it. */
  rows: Row<unknown>[];
  record?: IncidentRecord;
  rest?: Rest;
  members: Member[];
  /** Those of them that are in no shard. */
  unsharded: Member[];
  /** Earlier copies of those that are. */
  outdated: Member[];
  /** Oldest first. Only the last can be open. */
  episodes: Episode[];
}

function outdatedBy(sharded: Member[], stored: Member[]): Member[] {
  const clusters = new Set(stored.map(({ cluster }) => cluster));
  const moved = new Set(sharded.filter(({ cluster }) => clusters.has(cluster)).map(memberId));
  return moved.size === 0 ? [] : stored.filter((member) => moved.has(memberId(member)));
}

/** One query, as most incidents are smaller than the unit that each read is billed by. */
export async function readIncident(table: Table, fingerprint: string, known?: KnownMembers): Promise<StoredIncident> {
  const store = incidentStore(table, fingerprint);
  const whole = await table.query(partitionOf("incident", fingerprint), "");
  const rows = whole.filter(({ sort }) => !sort.startsWith(FORMAT_1.member.prefix));
  const [record] = store.record.among(rows);
  const rest = restIn(store.rest.among(rows)[0]);
  const stored = store.members.among(whole);
  const sharded = rest
    ? joined(await concurrently(SHARDS, (shard) => memberShard(table, fingerprint, shard).all()))
    : [];
  const outdated = rest ? outdatedBy(sharded, stored) : [];
  const dropped = new Set(outdated);
  const unsharded = dropped.size > 0 ? stored.filter((member) => !dropped.has(member)) : stored;
  const members = unsharded.concat(sharded);
  return { store, rows, record, rest, members, unsharded, outdated, episodes: episodesOf(record, members, known) };
}
