import { sumOf } from "../../core/lists.ts";
import type { Phrase } from "../../core/text/hint.ts";
import { minutes } from "../../core/time.ts";
import type { Incident } from "../../incidents/incident.ts";
import type { InsightPorts } from "../../incidents/ports.ts";
import type { Audience } from "./audience.ts";

/** No oftener than counts are edited. */
const REFRESH = minutes(15);

/**
 * The insights of an open incident's message. They are worked out again when it has grown, and now and then until a
 * cluster recovers, since the fix often changes the very version that was to blame.
 */
export async function insightsFor(
  ports: InsightPorts,
  audience: Audience,
  incident: Incident,
): Promise<Phrase[] | undefined> {
  if (incident.status !== "open") return undefined;
  const { fingerprint, members, delivery } = audience;
  const evidence = sumOf(
    members,
    ({ nodes = [], rollout, changes = [] }) =>
      nodes.length + changes.length + (rollout ? 1 + Number(rollout.certain) : 0),
  );
  const basis = `${incident.clusters.length} ${evidence}`;
  const known = delivery.insights;
  const isRecovering = incident.activeClusters.length < incident.clusters.length;
  if (known?.basis === basis && (isRecovering || ports.now() < known.at + REFRESH)) return known.phrases;

  const everyone = [...new Set(audience.parts.map(({ member }) => member))];
  const phrases = await ports.insightsOn(ports, { fingerprint, incident, members, everyone });
  // It is stored with the post or edit that shows it, at no write of its own.
  audience.delivery = { ...delivery, insights: { phrases, basis, at: ports.now() } };
  return phrases;
}
