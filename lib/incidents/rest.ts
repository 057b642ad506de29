// Each member's change wakes its incident, which reads them all. A large one rests, and takes changes in together.

import type { BasePorts } from "../core/ports.ts";
import { seconds } from "../core/time.ts";
import { CURRENT, partitionOf } from "../core/work/partition.ts";
import { notify } from "../core/work/reconcile.ts";
import type { KnownMembers } from "./episodes.ts";
import { readIncident, type StoredIncident } from "./read-incident.ts";
import { incidentStore, type Rest, restIn } from "./rows.ts";

const LARGE = 30;
const REST = seconds(20);
/** A rest that is this near its end may be over for a worker already. */
const CLOCKS_DIFFER = seconds(2);

export const readRest = async ({ table }: Pick<BasePorts, "table">, fingerprint: string): Promise<Rest | undefined> =>
  restIn(await incidentStore(table, fingerprint).rest.get(CURRENT));

/** For the holder of its lease: the incident, or the time at which its rest ends. */
export async function readUnlessResting(
  ports: BasePorts,
  fingerprint: string,
  known: KnownMembers,
): Promise<StoredIncident | number> {
  const { table, now } = ports;
  const rest = await readRest(ports, fingerprint);
  if (rest && now() < rest.until) return rest.until;

  const until = now() + REST;
  const wasLarge = rest?.isLarge === true;
  // Reading thousands takes seconds, in which each new member would wake it again.
  if (wasLarge) await incidentStore(table, fingerprint).rest.put(CURRENT, { until, isLarge: true });
  const stored = await readIncident(table, fingerprint, known);
  const isLarge = stored.members.length >= LARGE;
  if (isLarge !== wasLarge) await stored.store.rest.put(CURRENT, { until, isLarge });
  return stored;
}

/** After a member has been stored. The first in a rest makes it due at the end, and the others write nothing more. */
export async function wakeIncident(ports: BasePorts, fingerprint: string, rest: Rest | undefined): Promise<void> {
  const { table } = ports;
  const partition = partitionOf("incident", fingerprint);
  if (!rest || rest.until <= ports.now() + CLOCKS_DIFFER) return notify(ports, partition);
  const { dueAt, held } = (await table.workItem(partition)) ?? {};
  if (dueAt !== rest.until || !rest.isLarge) return table.enqueue(partition, ports.token(), rest.until);
  // Whatever the clocks say, a worker that has begun to read the members has begun the next rest first.
  const latest = held ? await readRest(ports, fingerprint) : rest;
  if (latest?.until !== rest.until) await wakeIncident(ports, fingerprint, latest);
}
