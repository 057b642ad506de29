import { concurrently } from "../../core/concurrently.ts";
import { digest } from "../../core/digest.ts";
import { earliest, groupBy } from "../../core/lists.ts";
import { days } from "../../core/time.ts";
import { CURRENT } from "../../core/work/partition.ts";
import { neverReported } from "../../diagnosis/fleet/expected.ts";
import { clusterStore, fleetStore } from "../../diagnosis/rows.ts";
import { noisiestWorkloads, type ReportedShare, unknownWarnings } from "../../incidents/noise.ts";
import { summarize, worstFirst } from "../../incidents/summary.ts";
import { postOnce } from "../delivery/messages.ts";
import type { DigestNotice } from "../notice.ts";
import { acknowledgedIn } from "../policy/attention.ts";
import { dayAround } from "../policy/calendar.ts";
import { channelsIn, channelsOf, digestsIn, isOnlyAffected } from "../policy/routes.ts";
import { isLive, partIn, partsOf, silenceOnPart } from "../policy/views.ts";
import type { NotifyPorts } from "../ports.ts";
import { DIGEST, digestStore } from "../routing-rows.ts";
import { activeSilences } from "../silences.ts";
import { renderDigest } from "../sinks/slack/render/digest.ts";
import { channelView, openSituations, type Situation } from "../situation.ts";
import { digestOnlyIn } from "./digest-only.ts";

type Report = ReportedShare & { channel: string; isDigestOnly: boolean; isTheirs: boolean };

/** Each new worker does this once, which is how the digest starts, and how it learns of a new config. */
export async function armDigest({ table, config, token, now, notifyMemory }: NotifyPorts): Promise<void> {
  if (!config.digest?.enabled || notifyMemory.done.has("digest")) return;
  await table.enqueue(DIGEST, token(), now());
  notifyMemory.done.add("digest");
}

/** Those that are open, and those of the last day that only a digest tells of, even if they have ended. */
function situationsFor(ports: NotifyPorts, reports: Report[]): Promise<Situation[]> {
  const untold = reports.flatMap(({ isDigestOnly, finding }) => (isDigestOnly ? finding.fingerprint : []));
  return openSituations(ports, untold);
}

/** For each channel, the shares of every finding that was reported in the last day, told or not, unless they are silenced. */
async function recentReports(ports: NotifyPorts): Promise<Report[]> {
  const { table, config } = ports;
  const now = ports.now();
  const silences = await activeSilences(ports);
  const records = await concurrently(await fleetStore(table).clusters.all(), ({ name }) =>
    clusterStore(table, name).findings.all(),
  );
  return records
    .flat()
    .filter(({ finding }) => finding.status !== "folded" && finding.lastSeen > now - days(1))
    .flatMap(({ finding }) => partsOf([{ openedAt: 0, ...finding }], config).map((part) => ({ finding, part })))
    .flatMap(({ finding, part }) => {
      const { routed, share } = part;
      const digests = digestsIn(routed);
      return [...new Set([...channelsIn(routed), ...digests])]
        .filter((channel) => !silenceOnPart(silences, partIn(part, channel), now, channel))
        .map((channel) => ({
          channel,
          finding,
          share,
          isDigestOnly: digests.includes(channel),
          isTheirs: !isOnlyAffected(routed, channel),
        }));
    });
}

function noticeFor(
  ports: NotifyPorts,
  channel: string,
  situations: Situation[],
  reports: ReportedShare[],
): DigestNotice {
  const open: DigestNotice["open"] = [];
  let silenced = 0;
  for (const situation of situations) {
    const view = channelView(situation, channel);
    if (view.delivery.unreachable) continue;
    const muted = new Set(view.seen.muted);
    const incident = summarize(situation.incident, view.members, ports.catalogue);
    if (incident?.status === "open" && !view.silence) {
      const acknowledged = acknowledgedIn(view, view.delivery.told) && "acknowledged";
      open.push({ incident, standing: view.hushed ? "snoozed" : acknowledged });
    } else if (situation.parts.some((part) => isLive(part) && muted.has(part.key))) {
      silenced += 1;
    }
  }
  open.sort((a, b) => a.incident.openedAt - b.incident.openedAt);
  const digestOnly = situations
    .flatMap((situation) => digestOnlyIn(situation, channel, ports.catalogue) ?? [])
    .filter(({ status, lastSeen }) => status === "open" || lastSeen > ports.now() - days(1))
    .sort((a, b) => Number(b.status === "open") - Number(a.status === "open") || worstFirst(a, b));
  return {
    at: ports.now(),
    open,
    digestOnly,
    silenced,
    noisiest: noisiestWorkloads(reports),
    unknown: unknownWarnings(reports),
  };
}

/** Answers with when to try again, if Slack may yet take one. */
async function postDigests(ports: NotifyPorts, dueAt: number): Promise<number | undefined> {
  const recent = await recentReports(ports);
  const situations = await situationsFor(ports, recent);
  // The noise of a shared fault is its owner's.
  const reports = groupBy(
    recent.filter(({ isTheirs }) => isTheirs),
    ({ channel }) => channel,
  );
  const expected = (await neverReported(ports.table)).map(({ name }) => name);
  const retries = await concurrently(channelsOf(ports.config), async (channel) => {
    const notice = noticeFor(ports, channel, situations, reports.get(channel) ?? []);
    const absent = channel === ports.config.slack.channel ? expected : [];
    const { open, digestOnly = [], noisiest, unknown } = notice;
    if (open.length + digestOnly.length + noisiest.length + unknown.length + absent.length === 0) return undefined;
    const posted = await postOnce(ports, digestStore(ports.table).intents, {
      to: { channel },
      content: renderDigest({ ...notice, neverReported: absent }),
      tag: { incident: "digest", intent: digest(`digest/${channel}/${dueAt}`, 20) },
    });
    if (posted.ok) return undefined;
    return posted.kind === "refused" ? undefined : posted.retryAt;
  });
  return earliest(retries);
}

/** Once a day, tells each channel what of its own is still open, and what is noisy. */
export async function dailyDigest(ports: NotifyPorts): Promise<number | undefined> {
  const { digest: settings } = ports.config;
  if (!settings?.enabled) return undefined;
  const { state } = digestStore(ports.table);
  const { from, until } = dayAround(ports.now(), settings.at, settings.timeZone);
  const schedule = `${settings.at} ${settings.timeZone}`;
  const stored = await state.get(CURRENT);
  if (stored?.schedule === schedule) {
    if (stored.doneFor >= from) return until;
    const retry = await postDigests(ports, from);
    if (retry !== undefined) return retry;
  }
  // A new schedule starts with its next turn.
  await state.put(CURRENT, { schedule, doneFor: from });
  return until;
}
