import type { BasePorts } from "../core/ports.ts";
import { KEPT } from "../core/work/partition.ts";
import type { FleetIncidents } from "../diagnosis/ports.ts";
import { readRest, wakeIncident } from "./rest.ts";
import { incidentIndex, incidentStore, memberId, memberShard, shardOf } from "./rows.ts";

/** Where an assessment hands its findings. */
export const fleetIncidents = (ports: BasePorts): FleetIncidents => ({
  async openAmong(cause, fingerprints) {
    const { open } = incidentIndex(ports.table);
    const [only] = fingerprints;
    if (only && fingerprints.length === 1) return (await open.get(only)) ? [only] : [];
    const all = new Set(await open.all(cause));
    return fingerprints.filter((fingerprint) => all.has(fingerprint));
  },
  async storeMember(finding, isNews) {
    const { table, now } = ports;
    const { openedAt, fingerprint, status } = finding;
    if (openedAt === undefined) return;
    const member = { ...finding, openedAt };
    const expiresAt = status === "open" ? undefined : now() + KEPT;
    const rest = await readRest(ports, fingerprint);
    const rows = rest ? memberShard(table, fingerprint, shardOf(member)) : incidentStore(table, fingerprint).members;
    await rows.put(memberId(member), member, expiresAt);
    if (isNews) await wakeIncident(ports, fingerprint, rest);
  },
});
