import { concurrently } from "../../core/concurrently.ts";
import { digest } from "../../core/digest.ts";
import { earliest } from "../../core/lists.ts";
import type { Episode } from "../../incidents/episodes.ts";
import { postOnce } from "../../notify/delivery/messages.ts";
import type { MessageRef } from "../../notify/sinks/slack/port.ts";
import { type ChannelView, channelView, situationOf } from "../../notify/situation.ts";
import { isAlarming, mentionKey, reportsOf, visibleIn } from "../decisions/reports.ts";
import { RUNS_KEPT, type RunbookJob } from "../job.ts";
import type { ThreadProgress } from "../rows.ts";
import type { Run } from "../run.ts";
import { lastPassOf } from "../run.ts";
import { renderRuns } from "./render.ts";

/** An incident that is only in a roll-up has no thread. Its channel hears of a run when a person has to take over. */
async function tellThread(
  job: RunbookJob,
  runs: Run[],
  view: ChannelView,
  message?: MessageRef,
): Promise<number | undefined> {
  const { ports, store } = job;
  const { channel, incident } = view.delivery;
  const save = (value: ThreadProgress): Promise<void> => store.heard.put(channel, value, ports.now() + RUNS_KEPT);
  const stored = await store.heard.get(channel);
  const heard = stored?.incident === incident ? stored : { incident, through: 0, mentioned: [] };
  const latest = lastPassOf(runs);
  if (latest <= heard.through) return undefined;

  const through = heard.telling ?? latest;
  // What a runbook does about somebody else's fault is for them to follow up.
  const own = view.members.filter(({ handled }) => !handled);
  const visible = runs.filter(visibleIn(own));
  const reports = reportsOf(visible, heard, through).filter((report) => message || isAlarming(report));
  if (reports.length > 0) {
    // What the reply covers is fixed first, so that a retry is the same reply.
    if (heard.telling === undefined) await save({ ...heard, telling: through });
    const replied = await postOnce(ports, store.intents, {
      to: message
        ? { channel: message.channel, thread: message.ts, broadcast: !view.hushed && reports.some(isAlarming) }
        : { channel },
      content: renderRuns(reports),
      tag: { incident, intent: digest(`${incident}/${channel}/runs/${through}`, 20) },
    });
    if (!replied.ok) {
      // The incident wakes this work item when it has posted its message again.
      return replied.kind === "gone" ? undefined : replied.retryAt;
    }
  }
  await save({
    incident,
    through,
    mentioned: [...heard.mentioned, ...reports.flatMap((report) => mentionKey(report) ?? [])],
  });
  return through < latest ? ports.now() : undefined;
}

/** Says in each of the incident's threads what has become of the runs on that channel's members. */
export async function tellRuns(job: RunbookJob, episode: Episode): Promise<number | undefined> {
  const runs = [...job.runs.values()].filter(({ incident }) => incident === episode.record.id);
  if (runs.length === 0) return undefined;
  const situation = await situationOf(job.ports, job.fingerprint, episode);
  const retries = await concurrently(
    situation.deliveries,
    async ({ channel, message, rolledUp }) =>
      (message || rolledUp) && tellThread(job, runs, channelView(situation, channel), message),
  );
  return earliest(retries);
}
