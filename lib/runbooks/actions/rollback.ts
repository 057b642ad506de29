import * as z from "zod";
import { workloadName } from "../../core/names/workload.ts";
import { cleanText } from "../../core/text/clean.ts";
import { counted } from "../../core/text/words.ts";
import type { Change, SettingChange } from "../../diagnosis/changes/change.ts";
import { tagsOf } from "../../incidents/change-words.ts";
import { blockingPods, waitsForPods } from "./cluster/blocking-pods.ts";
import { type Live, nameOf } from "./cluster/live.ts";
import { confirmUnmanaged, deployedBy, refusalFor } from "./cluster/managers.ts";
import { confirmAccount, rolloutOf } from "./cluster/owners.ts";
import { ActionRefused } from "./cluster/refused.ts";
import { annotationsAt, historyOf, isCurrent, templateOf } from "./cluster/revisions.ts";
import { confirmRolloutSpared, rolloutSchema } from "./cluster/rollouts.ts";
import { isStamped, stampedReplacement } from "./cluster/stamps.ts";
import { evictionOf, evictPod } from "./evict-pod.ts";
import { restartRollout } from "./restart-rollout.ts";
import { forEach, type InClusterSpec } from "./spec.ts";

const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet"];

/** A difference runs from the healthy value to the failing one, and a rollback the other way. */
function undone(difference: SettingChange): string {
  const { image, from: healthy, to: failing } = tagsOf(difference);
  if (healthy === undefined || failing === undefined) return `the change to ${difference.what}`;
  const subject = image ? `${image.split("/").at(-1)}:` : `${difference.what} `;
  // Twelve digits tell two digests apart.
  return `${subject}${failing} to ${healthy}`.replace(/(sha256:[\da-f]{12})[\da-f]{52}/g, "$1");
}

function wordsFor({ differences }: Change): string {
  const more = differences.length > 1 ? [counted(differences.length - 1, "more change")] : [];
  return cleanText([...differences.slice(0, 1).map(undone), ...more].join(" and "), 200);
}

/** Why the old template would not reach the pods. */
function whyHeld({ raw }: Live, healthy: string): string | undefined {
  const { spec, status } = rolloutSchema.parse(raw);
  const { type, rollingUpdate } = spec.updateStrategy;
  if (spec.paused) return "is paused";
  if (type === "OnDelete") return "is only updated OnDelete";
  return rollingUpdate.partition && status.currentRevision !== healthy ? "holds pods back by a partition" : undefined;
}

const settings = z.strictObject({ type: z.literal("rollback") });

/** As `kubectl rollout undo --to-revision` does, to a revision that was seen healthy. */
export const rollback: InClusterSpec<typeof settings> = {
  runsIn: "cluster",
  settings,
  describe: (_, count, aim) => `roll back ${aim?.words ?? "to a healthy revision"}${forEach(count)}`,
  kinds: restartRollout.kinds,
  wholeWorkload: true,
  // One release reaches a whole fleet, and its approval names the two revisions, so it may go further and last longer.
  whenApproved: { perHour: 100, approvalLasts: "6h" },
  rbac: [...restartRollout.rbac, ...evictPod.rbac],

  aim({ workload }, { changes, releases }) {
    if (!workload) return { refusal: "wrong-kind" };
    const name = workloadName(workload);
    const change = changes?.find((one) => one.workload === name);
    const kind = change?.revisions?.kind ?? workload.kind;
    if (kind && !WORKLOADS.includes(kind)) return { refusal: "wrong-kind", detail: `it belongs to a ${kind}` };
    const release = releases?.[name];
    if (release) return { refusal: refusalFor(release), detail: `${deployedBy(release)} deploys it` };
    if (!change?.revisions?.from.healthy) return { refusal: "no-healthy-revision" };
    return { from: change.revisions.to.name, to: change.revisions.from.name, words: wordsFor(change) };
  },

  async plan(cluster, action, object) {
    const { aim } = action;
    if (!aim) throw new ActionRefused("not-allowed", "the action names no revision to go back to");
    const workload = await rolloutOf(cluster, object);
    const name = nameOf(workload);
    if (isStamped(workload, action)) return { alreadyDone: `this action has rolled back ${name} before` };
    if (workload.deletionTimestamp) throw new ActionRefused("object-gone", `${name} is being deleted`);
    confirmUnmanaged(workload);
    const held = whyHeld(workload, aim.to);
    if (held) throw new ActionRefused("rollout-paused", `${name} ${held}`);

    const history = await historyOf(cluster, workload);
    const [failing, healthy] = [aim.from, aim.to].map((wanted) => history.find(({ name }) => name === wanted));
    if (!failing || !isCurrent(workload, failing, history))
      throw new ActionRefused("workload-changed", `${name} is no longer known to be at ${aim.from}`);
    if (!healthy || healthy.deletionTimestamp)
      throw new ActionRefused("revision-gone", `${aim.to} is not in the history of ${name}`);
    const template = templateOf(healthy);
    await confirmAccount(cluster, { ...workload, raw: { spec: { template } } });
    await confirmRolloutSpared(cluster, workload);

    const request = stampedReplacement(workload, action, template, annotationsAt(workload, healthy));
    if (!waitsForPods(workload)) return request;
    const followUp = async () => (await blockingPods(cluster, workload, aim.from))?.map((pod) => evictionOf(pod));
    return { ...request, followUp };
  },
};
