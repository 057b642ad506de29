import { number } from "../../core/text/words.ts";
import type { IncidentJson } from "../../incidents/incident-json.ts";
import type { SlackEntry } from "../../notify/sinks/slack/port.ts";
import { catalogPod, EXPECTED, STUCK_CLUSTERS } from "./recording.ts";

export const postsIn = (entries: SlackEntry[]): SlackEntry[] => entries.filter(({ kind }) => kind === "post");

/** A post as it stands after its edits. */
export const latestOf = (post: SlackEntry, entries: SlackEntry[]): SlackEntry =>
  entries.findLast(({ ts, channel }) => ts === post.ts && channel === post.channel) ?? post;

/** How the channel differs from what the recording should have made of it. */
export function shortfalls(entries: SlackEntry[], incidents: IncidentJson[]): string[] {
  const posts = postsIn(entries).map((post) => latestOf(post, entries));
  const missing = EXPECTED.filter(({ cause, clusters, alerts }) => {
    const incident = incidents.find((candidate) => candidate.cause === cause && candidate.status === "open");
    const shown = JSON.stringify(posts.find((post) => post.incident === incident?.id)?.blocks ?? []);
    return !incident || ![...clusters, ...alerts, number(incident.occurrences)].every((fact) => shown.includes(fact));
  });
  return [
    ...missing.map(({ cause, clusters }) => `no message tells of ${cause} in ${clusters.join(", ")}, with its count`),
    ...(posts.length > EXPECTED.length ? [`${posts.length} messages were posted for ${EXPECTED.length} problems`] : []),
  ];
}

/** The clusters of which no thread says that the runbook fixed their pod. */
export const unfixed = (entries: SlackEntry[]): string[] =>
  STUCK_CLUSTERS.filter(
    (cluster) => !entries.some(({ text }) => new RegExp(`Fixed: runbook \\S+ on \\S+ in ${cluster}`).test(text)),
  ).map((cluster) => `no reply says that the runbook fixed ${cluster}`);

/** The deleted pods that a message still says to delete. Edits are spaced out, so a reply can be ahead of them. */
export function outdated(entries: SlackEntry[]): string[] {
  const shown = JSON.stringify(postsIn(entries).map((post) => latestOf(post, entries).blocks));
  return STUCK_CLUSTERS.map(catalogPod)
    .filter(({ name }) => shown.includes(`delete pod ${name}`))
    .map(({ name, cluster }) => `a message still says to delete ${name} in ${cluster}`);
}
