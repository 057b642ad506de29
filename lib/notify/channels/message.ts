import { digest } from "../../core/digest.ts";
import { earliest, sortedSet } from "../../core/lists.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { fleetSize } from "../../diagnosis/fleet/fleet-size.ts";
import type { Incident } from "../../incidents/incident.ts";
import type { Undelivered } from "../delivery/deliver.ts";
import { edit, postOnce } from "../delivery/messages.ts";
import type { IncidentNotice } from "../notice.ts";
import { isNudge } from "../notice.ts";
import { whatToTell } from "../policy/attention.ts";
import { countsDueAt, editAt, givingWay, shownOf } from "../policy/editing.ts";
import { firstTold, isFlapping, type Reply, type Told } from "../policy/telling.ts";
import type { RespondPorts } from "../ports.ts";
import { outageRows } from "../routing-rows.ts";
import type { Delivery } from "../rows.ts";
import { withMentions } from "../sinks/slack/mentions.ts";
import { type MessageTag, RATE_LIMITED, type SlackMessage } from "../sinks/slack/port.ts";
import { renderIncident } from "../sinks/slack/render/incident.ts";
import { renderLog } from "../sinks/slack/render/log.ts";
import { renderNews } from "../sinks/slack/render/news.ts";
import { type Audience, block, save, saveSeen } from "./audience.ts";
import { holdsOn } from "./holds-on.ts";
import { insightsFor } from "./insights.ts";

export const tagOf = ({ incident, channel, postedAt }: Delivery, purpose = "post"): MessageTag => ({
  incident,
  intent: digest(`${incident}/${channel}/${postedAt}/${purpose}`, 20),
});

const renderMain = (notice: IncidentNotice, mentions: string[] | undefined): SlackMessage =>
  withMentions(renderIncident(notice), mentions);

function renderReply({ news, broadcast }: Reply, notice: IncidentNotice, { view, delivery }: Audience): SlackMessage {
  if (isNudge(news)) return renderNews(news, notice);
  const isWorse = news.kind === "escalated" || (news.kind === "cause-found" && broadcast);
  // What has joined may be somebody else's to look at.
  const unpinged = view.mentions.filter((mention) => ![delivery.mentioned, delivery.pinged].flat().includes(mention));
  return withMentions(renderNews(news, notice, delivery.told?.returns), isWorse ? view.mentions : unpinged);
}

async function noticeOf(
  ports: RespondPorts,
  audience: Audience,
  incident: Incident,
  told: Told | undefined,
): Promise<IncidentNotice> {
  return {
    incident,
    fleetSize: Math.max(await fleetSize(ports.table), incident.clusters.length),
    offers: await ports.remedies.offersFor(audience),
    waits: await ports.remedies.waitsOn(audience),
    insights: await insightsFor(ports, audience, incident),
    flapping: told !== undefined && isFlapping(told) && (incident.status === "open" || told.owesEnd === true),
    ...(incident.status === "open" && holdsOn(audience.view, told)),
  };
}

/** Makes the post that the budget allowed, even if the incident has ended since. Answers with a time if it must wait. */
export async function post(ports: RespondPorts, audience: Audience, incident: Incident): Promise<number | undefined> {
  const { delivery, store, view } = audience;
  if (view.hushed) {
    if (incident.status !== "open") await save(ports, audience, { postedAt: undefined, told: undefined });
    return view.changesAt;
  }
  const notice = await noticeOf(ports, audience, incident, delivery.told);
  // One that replaces a deleted message pings again only if things have got worse.
  const isRepeat = delivery.mentioned !== undefined && delivery.told?.severity === incident.severity;
  const mentioned = isRepeat ? [] : view.mentions;
  const content = renderMain(notice, mentioned);
  const posted = await postOnce(ports, store.intents, {
    to: { channel: delivery.channel },
    content,
    tag: tagOf(delivery),
  });
  if (!posted.ok) return block(ports, audience, posted);
  const { ref: message, earlier } = posted;
  const now = ports.now();
  const returns = (delivery.told?.returns ?? 0) + Number(delivery.told?.status !== "open");
  const asPosted = earlier
    ? {}
    : { told: { ...firstTold(incident, audience.view, now), returns }, shown: shownOf(notice, content, now) };
  const pinged = isRepeat ? sortedSet([...(delivery.pinged ?? []), ...view.mentions]) : delivery.pinged;
  await saveSeen(ports, audience, { message, blocked: undefined, mentioned, pinged, ...asPosted });
  if (delivery.channel !== ports.config.slack.channel) await outageRows(ports.table, delivery.channel).delete(CURRENT);
  return undefined;
}

/** A message that is gone, or may no longer be edited, is posted again unless its channel has heard the end. */
async function recover(
  ports: RespondPorts,
  audience: Audience,
  incident: Incident,
  failure: Undelivered,
): Promise<number | undefined> {
  if (failure.kind !== "gone") return block(ports, audience, failure);
  const now = ports.now();
  const postedAt = incident.status === "open" || audience.delivery.told?.status === "open" ? now : undefined;
  await save(ports, audience, { message: undefined, shown: undefined, blocked: undefined, postedAt });
  return postedAt === undefined ? undefined : ((await post(ports, audience, incident)) ?? now);
}

/** Edits the message when it is out of date, then says in its thread what people must hear. */
export async function keepTrue(
  ports: RespondPorts,
  audience: Audience,
  incident: Incident,
): Promise<number | undefined> {
  const { delivery, view, store } = audience;
  const { message, postedAt } = delivery;
  if (!message || !delivery.told || postedAt === undefined) return undefined;
  if (delivery.pointing) await save(ports, audience, { pointing: undefined });
  const now = ports.now();
  const { told, reply, dueAt } = whatToTell(delivery.told, incident, view, ports.config.reminders, now);
  const notice = await noticeOf(ports, audience, incident, told);
  // An edit pings nobody. It keeps the post's mentions, so that those who were pinged can see why.
  const content = renderMain(notice, incident.status === "open" ? delivery.mentioned : []);
  const wanted = shownOf(notice, content, now);

  const mayEditAt = editAt(delivery.shown, wanted, postedAt);
  if (mayEditAt !== undefined && (mayEditAt <= now || reply)) {
    const edited = await edit(ports, message, content, tagOf(delivery));
    // A deleted message is not posted again just to say that the fault may be over. The end, or a return, finds it gone.
    const canWait = incident.status === "open" && !incident.example.active && !reply;
    const isAtLimit = !edited.ok && edited.error === RATE_LIMITED && !reply;
    const putOff = isAtLimit ? givingWay(delivery.shown, wanted, edited.retryAt) : undefined;
    if (!edited.ok && !putOff && !(edited.kind === "gone" && canWait))
      return recover(ports, audience, incident, edited);
    await save(ports, audience, { shown: putOff ?? wanted, blocked: undefined });
  }
  if (reply) {
    const to = { channel: message.channel, thread: message.ts, broadcast: reply.broadcast };
    const tag = tagOf(delivery, `${told.replies}/${reply.news.kind}`);
    const replied = await postOnce(ports, store.intents, {
      to,
      content: renderReply(reply, notice, audience),
      tag,
    });
    if (!replied.ok) return recover(ports, audience, incident, replied);
  }
  const hasPinged = reply && !isNudge(reply.news) && view.mentions.length > 0;
  const pinged = hasPinged ? sortedSet([...(delivery.pinged ?? []), ...view.mentions]) : delivery.pinged;
  await saveSeen(ports, audience, { told, pinged, blocked: undefined, emptiedAt: undefined });

  const { logTail } = incident.example.details;
  if (logTail && incident.status === "open" && !view.hushed && delivery.logShownIn !== message.ts) {
    const replied = await postOnce(ports, store.intents, {
      to: { channel: message.channel, thread: message.ts },
      content: renderLog(incident.example, logTail),
      tag: tagOf(delivery, "log"),
    });
    if (!replied.ok) return recover(ports, audience, incident, replied);
    await save(ports, audience, { logShownIn: message.ts });
  }

  const { shown = wanted } = audience.delivery;
  const countsAt = incident.status === "open" ? countsDueAt(shown, postedAt, now) : undefined;
  return earliest([dueAt, editAt(shown, wanted, postedAt), countsAt]);
}
