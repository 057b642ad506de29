import { concurrently } from "../../core/concurrently.ts";
import { earliest } from "../../core/lists.ts";
import { emptiedBy } from "../../incidents/episodes.ts";
import { summarize } from "../../incidents/summary.ts";
import type { RespondPorts } from "../ports.ts";
import { type ChannelView, channelView, type Situation } from "../situation.ts";
import { admit } from "./admit.ts";
import { type Audience, audienceOf, saveSeen } from "./audience.ts";
import { forgetIfTakenOver, pointToCause } from "./handover.ts";
import { keepTrue, post } from "./message.ts";
import { unlist } from "./rolled-up.ts";

/** Makes one channel show an incident as it now is, and answers with when to look again. */
export async function tellChannel(ports: RespondPorts, audience: Audience): Promise<number | undefined> {
  if (audience.delivery.unreachable) {
    await unlist(ports, audience);
    return undefined;
  }
  const blockedUntil = audience.delivery.blocked?.until ?? 0;
  if (blockedUntil > ports.now()) return blockedUntil;
  if (audience.delivery.message) await forgetIfTakenOver(audience);

  const cause = emptiedBy(audience.members);
  const incident = cause ? undefined : summarize(audience.delivery.incident, audience.members, ports.catalogue);
  if (!incident) {
    await unlist(ports, audience);
    if (audience.delivery.postedAt === undefined && audience.view.seen.muted.length > 0)
      await saveSeen(ports, audience);
    return pointToCause(ports, audience, cause);
  }

  if (audience.delivery.postedAt === undefined) {
    const dueAt = await admit(ports, audience, incident);
    if (audience.delivery.postedAt === undefined) return dueAt;
  }
  await unlist(ports, audience);
  const retryAt = audience.delivery.message ? undefined : await post(ports, audience, incident);
  return retryAt ?? keepTrue(ports, audience, incident);
}

/** Then the default channel gets what another has just been found unable to take. */
export async function tellChannels(
  ports: RespondPorts,
  situation: Situation,
  views: ChannelView[],
): Promise<number | undefined> {
  const audiences = views.map((view) => audienceOf(situation, view));
  const dueTimes = await concurrently(audiences, (audience) => tellChannel(ports, audience));
  if (audiences.some(({ delivery, view }) => delivery.unreachable && !view.delivery.unreachable)) {
    const deliveries = (await situation.store.deliveries.all()).filter(
      ({ incident }) => incident === situation.incident,
    );
    const view = channelView({ ...situation, deliveries }, ports.config.slack.channel);
    dueTimes.push(await tellChannel(ports, audienceOf(situation, view)));
  }
  return earliest([...dueTimes, ...audiences.map(({ view }) => view.changesAt)]);
}
