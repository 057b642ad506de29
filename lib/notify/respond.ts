// The stages of telling people, in order. policy/ decides what to say and when, delivery/ says it once, and sinks/
// render and send.

import { concurrently } from "../core/concurrently.ts";
import { earliest } from "../core/lists.ts";
import { hours } from "../core/time.ts";
import { KEPT } from "../core/work/partition.ts";
import { isOpen } from "../incidents/episodes.ts";
import { fallsAt } from "../incidents/reach.ts";
import { deleteOldMembers, keepOnRecord, retire } from "../incidents/record.ts";
import { readUnlessResting } from "../incidents/rest.ts";
import { sendClosingNotes, setAsideClosingNotes } from "./channels/closing-notes.ts";
import { tellChannels } from "./channels/tell-channel.ts";
import { keepHistory } from "./keep-history.ts";
import { hasPagers, tellPagers } from "./pages/tell-pager.ts";
import { isLive } from "./policy/views.ts";
import type { RespondPorts } from "./ports.ts";
import { pageRows } from "./routing-rows.ts";
import { deliveryStore } from "./rows.ts";
import { type ChannelView, channelViews, type Situation, silencedIn, situationOf } from "./situation.ts";
import { takeReach } from "./take-reach.ts";

/** In case a worker of the last deployment took the wake-up for a new config. */
const LOOK_AGAIN = hours(1);

/** Tells every channel and pager, side by side, so that none waits for another. */
async function tell(
  ports: RespondPorts,
  situation: Situation,
  views: ChannelView[],
  isFirst: boolean,
): Promise<number | undefined> {
  const tasks = [tellChannels];
  if (hasPagers(situation)) tasks.push(tellPagers);
  if (!isFirst) tasks.push(sendClosingNotes);
  const dueAt = earliest(await concurrently(tasks, (task) => task(ports, situation, views)));
  return dueAt && situation.parts.some(isLive) ? Math.min(dueAt, ports.now() + LOOK_AGAIN) : dueAt;
}

/** One fingerprint, across the fleet: from its members to what each channel and pager hears. */
export async function respond(ports: RespondPorts, fingerprint: string): Promise<number | undefined> {
  const stored = await readUnlessResting(ports, fingerprint, ports.notifyMemory.members);
  if (typeof stored === "number") return stored;

  const { episodes, members } = stored;
  let dueAt: number | undefined;
  let isPaged = episodes.length === 0;
  for (const read of episodes) {
    const isLast = read === episodes.at(-1);
    const episode = isLast ? await takeReach(ports, read) : read;
    // Routes, silences and holds, which decide who sees what.
    const situation = await situationOf(ports, fingerprint, episode, stored.rows);
    const views = channelViews(situation);
    await keepOnRecord(ports, fingerprint, stored, episode, silencedIn(situation));
    isPaged ||= hasPagers(situation);
    const { since, reach, raise } = episode.record;
    const lowerAt = episode.members.some(isOpen) ? fallsAt(reach, raise) : undefined;
    if (isLast) dueAt = earliest([await tell(ports, situation, views, since === 0), lowerAt]);
    else await setAsideClosingNotes(ports, situation, views).then(() => retire(ports, stored, episode));
    await keepHistory(ports, situation, views, episode);
  }
  await deleteOldMembers(ports, fingerprint, stored);
  if (dueAt === undefined && !members.some(isOpen)) {
    // One that had nothing to say at the end, as under a silence, was last written while the incident was open.
    await deliveryStore(ports.table, fingerprint).deliveries.expire(ports.now() + KEPT);
    if (isPaged) await pageRows(ports.table, fingerprint).expire(ports.now() + KEPT);
  }
  await ports.remedies.wake(fingerprint, members);
  return dueAt;
}
