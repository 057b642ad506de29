import { hours, minutes } from "../../core/time.ts";
import { CURRENT } from "../../core/work/partition.ts";
import type { Incident } from "../../incidents/incident.ts";
import { charge } from "../delivery/budget.ts";
import { hasWorsened, rolledUpNow } from "../policy/budget.ts";
import { firstTold } from "../policy/telling.ts";
import type { RespondPorts } from "../ports.ts";
import { outageRows } from "../routing-rows.ts";
import { slackSink } from "../sinks/slack/sink.ts";
import { type Audience, save, saveSeen } from "./audience.ts";
import { takeOver } from "./handover.ts";
import { list } from "./rolled-up.ts";

const ASK_AGAIN = minutes(5);
/** A Run button has to be renewed before it expires. */
const RENEW_BUTTON = hours(1);

/** Finds a place for an incident that has no message: a symptom's message, a post from the budget, or the roll-up. */
export async function admit(ports: RespondPorts, audience: Audience, incident: Incident): Promise<number | undefined> {
  const { channel } = audience.delivery;
  const now = ports.now();
  const standing = rolledUpNow(audience.delivery.rolledUp, incident, audience.view, now);
  const rolledUp = audience.delivery.rolledUp && standing;
  const wantsPost =
    incident.status === "open" && !audience.view.hushed && (!rolledUp || hasWorsened(rolledUp, incident));
  let fullUntil: number | undefined;
  if (wantsPost) {
    const waitUntil = await takeOver(ports, audience, incident);
    if (waitUntil !== undefined || audience.delivery.message) return waitUntil;

    fullUntil = await charge(ports, channel, incident, slackSink.opensPerHour(ports.config.slack));
    if (fullUntil === undefined) {
      await saveSeen(ports, audience, { postedAt: now, told: firstTold(incident, audience.view, now) });
      return undefined;
    }
  }
  // What opened and closed before anyone could be told is history.
  if (!wantsPost && !rolledUp) return undefined;
  // No post is tried for a roll-up's entry, so it learns from others that its channel cannot be used.
  const outage =
    channel === ports.config.slack.channel ? undefined : await outageRows(ports.table, channel).get(CURRENT);
  if (outage) {
    await save(ports, audience, { unreachable: outage.error });
    return now;
  }
  // Stored first, so that an entry never exists without its incident knowing.
  await saveSeen(ports, audience, { rolledUp: standing });
  const { run } = await list(ports, audience, incident, standing);
  if (standing.heard?.smallerSince) return now + ASK_AGAIN;
  // Thousands may be waiting. Each keeps its own rhythm, and leaves out the turns that could find no room.
  if (fullUntil !== undefined && rolledUp)
    return now + ASK_AGAIN * Math.max(1, Math.ceil((fullUntil - now) / ASK_AGAIN));
  return run && now + RENEW_BUTTON;
}
