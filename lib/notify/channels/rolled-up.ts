import { digest } from "../../core/digest.ts";
import { partitionOf } from "../../core/work/partition.ts";
import { notify } from "../../core/work/reconcile.ts";
import type { Incident } from "../../incidents/incident.ts";
import type { RollupEntry } from "../notice.ts";
import type { RolledUp } from "../policy/budget.ts";
import { rollupEntry } from "../policy/rollups.ts";
import type { NotifyPorts, RespondPorts } from "../ports.ts";
import { holdId, holdRows } from "../routing-rows.ts";
import { channelStore } from "../rows.ts";
import { runButtonOf } from "../sinks/slack/controls.ts";
import { type Audience, save } from "./audience.ts";
import { holdsOn } from "./holds-on.ts";

/** A storm's incidents come in a rush, and its roll-up should hold most of them from the start. */
const GATHER_SECONDS = 5;

/** What has been done about an open incident, and what can be. */
async function handlingOf({ remedies }: RespondPorts, audience: Audience): Promise<Partial<RollupEntry>> {
  const { acknowledged, snoozed, silenced } = holdsOn(audience.view, undefined);
  const [offer] = (await remedies.offersFor(audience)) ?? [];
  return {
    acknowledgedBy: acknowledged?.by,
    hushedBy: silenced ? `Silenced by ${silenced.by}` : snoozed && `Snoozed by ${snoozed.by}`,
    run: offer && runButtonOf(offer),
    wait: (await remedies.waitsOn(audience))?.[0],
  };
}

/** Puts an incident in its channel's roll-up, or brings its line there up to date. */
export async function list(
  ports: RespondPorts,
  audience: Audience,
  incident: Incident,
  { at, worsened }: RolledUp,
): Promise<RollupEntry> {
  const { channel } = audience.delivery;
  const isOpen = incident.status === "open";
  const entry = Object.assign(rollupEntry(incident), isOpen ? await handlingOf(ports, audience) : {});
  const { hushed, acknowledgement } = audience.view;
  // A roll-up counts no returns, so an acknowledgement would otherwise cover the next one.
  if (!isOpen && acknowledgement) await holdRows(ports.table, audience.fingerprint).delete(holdId(acknowledgement));
  const listed = digest(JSON.stringify([entry, hushed, worsened]));
  if (listed === audience.delivery.listed) return entry;
  await channelStore(ports.table, channel).listed.put(incident.id, {
    entry,
    addedAt: at,
    worsened,
    closedAt: incident.closedAt,
    mentions: audience.view.mentions,
    hushed,
  });
  await notify(ports, partitionOf("channel", channel), GATHER_SECONDS);
  await save(ports, audience, { listed });
  return entry;
}

/** Takes an incident out of the roll-up, as it has a message of its own or has moved to its cause. */
export async function unlist(ports: NotifyPorts, audience: Audience): Promise<void> {
  const { channel, incident, rolledUp } = audience.delivery;
  if (!rolledUp) return;
  await channelStore(ports.table, channel).listed.delete(incident);
  await notify(ports, partitionOf("channel", channel));
  await save(ports, audience, { rolledUp: undefined, listed: undefined });
}
