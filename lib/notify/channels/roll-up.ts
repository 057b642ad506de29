import { concurrently } from "../../core/concurrently.ts";
import { digest } from "../../core/digest.ts";
import { earliest, maxOf, sortedSet } from "../../core/lists.ts";
import { SEVERITIES } from "../../core/severity.ts";
import { minutes, seconds } from "../../core/time.ts";
import { partitionOf } from "../../core/work/partition.ts";
import { notify } from "../../core/work/reconcile.ts";
import { REOPEN_WINDOW } from "../../diagnosis/engine/windows.ts";
import type { Undelivered } from "../delivery/deliver.ts";
import { edit, postOnce } from "../delivery/messages.ts";
import type { RollupNotice } from "../notice.ts";
import { reminderWait } from "../policy/attention.ts";
import { intoRollups, type Listed, worstInFront } from "../policy/rollups.ts";
import type { NotifyPorts } from "../ports.ts";
import { type ChannelStore, channelStore, type Rollup } from "../rows.ts";
import { withMentions } from "../sinks/slack/mentions.ts";
import type { MessageRef, MessageTag, SlackMessage } from "../sinks/slack/port.ts";
import { LISTED, renderRollup } from "../sinks/slack/render/rollup.ts";
import { findIncident } from "../situation.ts";
import { fallsBack, noteOutage, recordOutage } from "./outages.ts";

const BETWEEN_EDITS = seconds(30);
const BETWEEN_ANNOUNCEMENTS = minutes(15);
/** The first news of an entry does not wait as long. */
const BEFORE_FIRST_NEWS = minutes(2);

interface RollupJob {
  ports: NotifyPorts;
  store: ChannelStore;
  channel: string;
  listed: Listed[];
  /** As last stored. */
  rollup: Rollup;
}

const isOpen = ({ entry }: Listed): boolean => entry.status === "open";
const isAudible = (item: Listed): boolean => isOpen(item) && !item.hushed;
const isCritical = (item: Listed): boolean => isAudible(item) && item.entry.severity === "critical";
const idsOf = (listed: Listed[]): string[] => listed.map(({ entry }) => entry.incident);

const worseningsOf = (listed: Listed[]): Record<string, number> =>
  Object.fromEntries(listed.flatMap(({ entry, worsened }) => (worsened ? [[entry.incident, worsened]] : [])));

const render = (
  { ports }: RollupJob,
  listed: Listed[],
  as: Pick<RollupNotice, "isReminder" | "isWorse"> = {},
): SlackMessage =>
  renderRollup({
    entries: worstInFront(listed, LISTED).map(({ entry }) => entry),
    postsPerHour: ports.config.slack.postsPerHour,
    ...as,
  });

function tagOf({ channel, rollup }: RollupJob, purpose = "post"): MessageTag {
  const incident = `rollup-${Math.floor(rollup.until / 1000).toString(36)}`;
  return { incident, intent: digest(`${incident}/${channel}/${rollup.posts}/${purpose}`, 20) };
}

async function save(job: RollupJob, change: Partial<Rollup>): Promise<void> {
  job.rollup = { ...job.rollup, ...change };
  await job.store.rollups.put(String(job.rollup.until), job.rollup);
}

/** A post or a reply pings those whom its entries' own posts would have. */
const pinging = (content: SlackMessage, listed: Listed[]): SlackMessage =>
  withMentions(content, sortedSet(listed.filter(isOpen).flatMap(({ mentions = [] }) => mentions)));

/** Each entry's incident finds the outage, and goes to the default channel. */
async function abandon({ ports, channel, listed }: RollupJob, error: string): Promise<undefined> {
  await recordOutage(ports, channel, error);
  await concurrently(idsOf(listed), async (id) => {
    const fingerprint = await findIncident(ports.table, id);
    if (fingerprint) await notify(ports, partitionOf("incident", fingerprint));
  });
}

async function recover(job: RollupJob, failure: Undelivered): Promise<number | undefined> {
  if (fallsBack(job.ports, job.channel, failure)) return abandon(job, failure.error);
  if (failure.kind === "gone") await save(job, { message: undefined, shown: undefined, posts: job.rollup.posts + 1 });
  return failure.retryAt;
}

async function show(job: RollupJob): Promise<number | undefined> {
  const { ports, store, channel, listed, rollup } = job;
  const now = ports.now();
  const content = render(job, listed);
  const shown = digest(JSON.stringify(content));
  if (!rollup.message) {
    // Its span is part of the intent, so it is stored before anything is posted.
    await save(job, {});
    const posted = await postOnce(ports, store.intents, {
      to: { channel },
      content: pinging(content, listed),
      tag: tagOf(job),
    });
    if (!posted.ok) return recover(job, posted);
    const { ref: message, earlier } = posted;
    await save(job, {
      message,
      shown: earlier ? undefined : shown,
      shownAt: now,
      announced: idsOf(listed.filter(isCritical)),
      announcedAt: now,
      worsened: earlier ? rollup.worsened : worseningsOf(listed),
    });
    return earlier ? now + BETWEEN_EDITS : undefined;
  }
  if (shown === rollup.shown) return undefined;
  const edited = await edit(ports, rollup.message, content, tagOf(job));
  if (!edited.ok) return recover(job, edited);
  await save(job, { shown, shownAt: now });
  return undefined;
}

/** A reply that is also shown in the channel. Answers with a time if Slack did not take it. */
async function broadcast(
  job: RollupJob,
  message: MessageRef,
  content: SlackMessage,
  purpose: string,
  change: Partial<Rollup>,
): Promise<number | undefined> {
  const to = { channel: message.channel, thread: message.ts, broadcast: true };
  const replied = await postOnce(job.ports, job.store.intents, { to, content, tag: tagOf(job, purpose) });
  if (!replied.ok) return recover(job, replied);
  await save(job, { ...change, announcedAt: job.ports.now() });
  return undefined;
}

/** An edit notifies nobody, which will not do for a critical incident. Those that came since the last edit share a reply. */
async function announceCritical(job: RollupJob): Promise<number | undefined> {
  const { listed } = job;
  const { message, announced } = job.rollup;
  const heard = new Set(announced);
  const unheard = listed.filter((item) => isCritical(item) && !heard.has(item.entry.incident));
  if (!message || unheard.length === 0) return undefined;
  const content = pinging(render(job, unheard), unheard);
  return broadcast(job, message, content, `${announced.length}`, {
    announced: [...announced, ...idsOf(unheard)],
    worsened: { ...job.rollup.worsened, ...worseningsOf(unheard) },
  });
}

/** What gets worse earns a message of its own, but must not wait unsaid until the budget has room for that. */
async function announceWorse(job: RollupJob): Promise<number | undefined> {
  const { message, announcedAt = 0, worsened = {}, worseReplies = 0, worseAt = announcedAt } = job.rollup;
  const worse = job.listed.filter(
    (item) => item.worsened !== undefined && isAudible(item) && item.worsened > (worsened[item.entry.incident] ?? 0),
  );
  if (!message || worse.length === 0) return undefined;
  const sayAt = worseReplies === 0 ? announcedAt + BEFORE_FIRST_NEWS : worseAt + BETWEEN_ANNOUNCEMENTS;
  if (job.ports.now() < sayAt) return sayAt;
  return broadcast(job, message, pinging(render(job, worse, { isWorse: true }), worse), `worse/${worseReplies}`, {
    worsened: { ...worsened, ...worseningsOf(worse) },
    worseReplies: worseReplies + 1,
    worseAt: job.ports.now(),
  });
}

/** Its entries have no threads of their own, so one reminder raises them all. */
async function remind(job: RollupJob): Promise<number | undefined> {
  const { config, now } = job.ports;
  const { message, announcedAt = 0, reminders = 0 } = job.rollup;
  const waits = new Map(SEVERITIES.map((severity) => [severity, reminderWait(config.reminders, severity, reminders)]));
  const waitFor = ({ entry }: Listed): number | undefined => waits.get(entry.severity);
  const owed = job.listed.filter(
    (item) => isAudible(item) && !item.entry.acknowledgedBy && waitFor(item) !== undefined,
  );
  const wait = owed[0] && waitFor(owed[0]);
  if (!message || wait === undefined) return undefined;
  if (now() < announcedAt + wait) return announcedAt + wait;
  const retryAt = await broadcast(job, message, render(job, owed, { isReminder: true }), `reminder/${reminders}`, {
    reminders: reminders + 1,
  });
  return retryAt ?? now() + BETWEEN_ANNOUNCEMENTS;
}

async function keep(job: RollupJob, exists: boolean): Promise<number | undefined> {
  const { ports, store, listed, rollup } = job;
  const worthShowing = rollup.message !== undefined || listed.some(isOpen) || (exists && listed.length > 0);
  const dueAt = worthShowing
    ? earliest([
        await show(job),
        earliest([await announceCritical(job), await announceWorse(job)]) ?? (await remind(job)),
      ])
    : undefined;
  if (dueAt !== undefined || listed.some(isOpen)) return dueAt;

  const overAt = Math.max(rollup.until, maxOf(listed, ({ closedAt = 0 }) => closedAt) + REOPEN_WINDOW) + minutes(1);
  if (ports.now() < overAt) return overAt;
  await store.rollups.delete(String(rollup.until));
  await concurrently(idsOf(listed), (id) => store.listed.delete(id));
  return undefined;
}

/** One channel: keeps the messages that list what its budget had no room for. */
export async function rollUp(ports: NotifyPorts, channel: string): Promise<number | undefined> {
  const store = channelStore(ports.table, channel);
  const rollups = await store.rollups.all();
  // In a storm every entry wakes it. Until it may edit again, there is no point in reading them all.
  const mayEditAt = maxOf(rollups, ({ shownAt = 0 }) => shownAt) + BETWEEN_EDITS;
  if (ports.now() < mayEditAt) return mayEditAt;
  const all = await store.listed.all();
  const dueTimes: (number | undefined)[] = [];
  for (const [until, listed] of intoRollups(
    all,
    rollups.map((rollup) => rollup.until),
  )) {
    const stored = rollups.find((rollup) => rollup.until === until);
    const rollup = stored ?? { until, posts: 0, announced: [] };
    dueTimes.push(await keep({ ports, store, channel, listed, rollup }, stored !== undefined));
  }
  return earliest([...dueTimes, await noteOutage(ports, channel)]);
}
