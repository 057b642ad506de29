import { phaseAndConditions } from "../../intake/objects/fields.ts";
import { row } from "../../intake/text/tables/table-row.ts";
import { claimSpec } from "../relations/specs/storage.ts";
import type { Reader } from "./evidence.ts";
import { diagnose, fault, step } from "./evidence.ts";
import type { KindModule } from "./kind.ts";
import { stall } from "./stalled.ts";

const readClaim: Reader = (claim, catalogue) => {
  if (claim.deleteBy !== undefined) {
    const report = {
      reason: "Terminating",
      since: claim.deleteBy,
      details: { finalizers: claim.finalizers?.join(", ") },
    };
    return { faults: [fault(claim, "volume.claim-stuck-terminating", report)], progress: [] };
  }
  return {
    faults: claim.phase === "Lost" ? diagnose(claim, catalogue, { reason: "ClaimLost" }, "unknown") : [],
    progress: claim.phase === "Bound" ? [step(claim, "Bound")] : [],
  };
};

export const claim: KindModule = {
  kind: "PersistentVolumeClaim",
  group: "",
  shortNames: ["pvc"],
  watch: { resource: "persistentvolumeclaims", version: "v1" },
  keep: phaseAndConditions,
  spec: claimSpec,
  tables: [
    {
      header: /^STATUS VOLUME/,
      row: row("(?<phase>Pending|Bound|Lost|Terminating)"),
      facts: ({ phase }, { now }) => (phase === "Terminating" ? { deleteBy: now } : { phase }),
    },
  ],
  describe: { sign: /^(?:Access Modes:|Mounted By:|Used By:|StorageClass:)/, rank: 10 },
  read: readClaim,
  // A claim that no pod uses is meant to stay Pending, if its class waits for one.
  stall: ({ phase, createdAt, relations }) =>
    phase === "Pending" && !relations?.some(({ details }) => details.unused)
      ? stall("volume.claim-pending", phase, createdAt)
      : undefined,
};
