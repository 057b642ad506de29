// An incident's own bookkeeping, which is done under its lease whenever it is looked at.

import { concurrently } from "../core/concurrently.ts";
import { sameAsStored } from "../core/json.ts";
import type { BasePorts } from "../core/ports.ts";
import { CURRENT, KEPT } from "../core/work/partition.ts";
import type { Catalogue } from "../diagnosis/causes/catalogue.ts";
import { type Episode, isOpen, type Member } from "./episodes.ts";
import type { Silenced } from "./incident.ts";
import type { StoredIncident } from "./read-incident.ts";
import { incidentIds, incidentIndex, memberId, memberShard, shardOf } from "./rows.ts";
import { summarizeEpisode } from "./summary.ts";

type RecordPorts = Pick<BasePorts, "table" | "now">;

/** Keeps the record and its place in the index for as long as the incident is open, and a month after. */
export async function keepOnRecord(
  { table, now }: RecordPorts,
  fingerprint: string,
  stored: StoredIncident,
  episode: Episode,
  silenced: Silenced | undefined,
): Promise<void> {
  const open = episode.members.some(isOpen);
  const { id, since, reach, raise } = episode.record;
  const record = { id, since, open, silenced: open ? silenced : episode.record.silenced, reach, raise };
  const index = incidentIndex(table);
  if (!sameAsStored(stored.record, record)) {
    const expiresAt = open ? undefined : now() + KEPT;
    const isIndexed = open && stored.record?.open && stored.record.id === id;
    if (!isIndexed) {
      if (open) await index.open.put(fingerprint, fingerprint);
      await index.fingerprints.put(fingerprint, fingerprint, expiresAt);
      await incidentIds(table).put(id, fingerprint, expiresAt);
    }
    await stored.store.record.put(CURRENT, record, expiresAt);
  }
  // Even if the record is unchanged, since a crash may have come between the two.
  if (!open && record.id === stored.episodes.at(-1)?.record.id) await index.open.delete(fingerprint);
}

/** For an incident whose fault has begun another. Its members are about to go, so its summary is stored. */
export async function retire(
  { now, catalogue }: RecordPorts & { catalogue: Catalogue },
  { store }: StoredIncident,
  episode: Episode,
): Promise<void> {
  const ended = summarizeEpisode(episode, catalogue);
  if (ended) await store.past.put(ended.id, ended, now() + KEPT);
}

/** Those of earlier incidents, and rows that a shard has outdated, which would count again once its own expired. */
export async function deleteOldMembers(
  { table }: RecordPorts,
  fingerprint: string,
  { store, record, episodes, members, unsharded, outdated }: StoredIncident,
): Promise<void> {
  const since = episodes.at(-1)?.record.since ?? record?.since ?? 0;
  const isRetired = ({ openedAt }: Member): boolean => openedAt < since;
  if (outdated.length === 0 && !members.some(isRetired)) return;
  const own = new Set(unsharded);
  await concurrently([...outdated, ...unsharded.filter(isRetired)], (member) => store.members.delete(memberId(member)));
  await concurrently(
    members.filter((member) => isRetired(member) && !own.has(member)),
    (member) => memberShard(table, fingerprint, shardOf(member)).delete(memberId(member)),
  );
}
