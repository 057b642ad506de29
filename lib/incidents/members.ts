import type { BasePorts } from "../core/ports.ts";
import { KEPT } from "../core/work/partition.ts";
import type { FleetIncidents } from "../diagnosis/ports.ts";
import { incidentIndex, incidentStore, memberId } from "./rows.ts";

/** Where an assessment hands its findings. */
export const fleetIncidents = ({ table, now }: BasePorts): FleetIncidents => ({
  async openAmong(cause, fingerprints) {
    const { open } = incidentIndex(table);
    const [only] = fingerprints;
    if (only && fingerprints.length === 1) return (await open.get(only)) ? [only] : [];
    const all = new Set(await open.all(cause));
    return fingerprints.filter((fingerprint) => all.has(fingerprint));
  },
  async storeMember(finding) {
    const { openedAt, fingerprint, status } = finding;
    if (openedAt === undefined) return;
    const member = { ...finding, openedAt };
    const expiresAt = status === "open" ? undefined : now() + KEPT;
    await incidentStore(table, fingerprint).members.put(memberId(member), member, expiresAt);
  },
});
