// What keeps a pod from getting a node, where the scheduler's own words mislead or are lacking.
import { groupBy, maxOf, sortedSet } from "../../../core/lists.ts";
import { minutes, seconds } from "../../../core/time.ts";
import type { PodSpec, Taint } from "../../../intake/spec.ts";
import { CONTROL_PLANE, SET_BY_KUBERNETES, UNHEALTHY } from "../../causes/schedule/placement.ts";
import { obstacleIn } from "../../causes/schedule/verdict.ts";
import { meets, pairsOf, quoted, selects } from "../compare.ts";
import type { Entry } from "../entry.ts";
import { type ClusterView, type Mismatch, remembered } from "../view.ts";

const DEFAULT_SCHEDULER = "default-scheduler";
/** A scheduler answers within a second, and another copy takes over from a dead one within fifteen. */
const ANSWER = seconds(45);
/** Batch schedulers hold pods back on purpose. */
const OTHER_SCHEDULERS_ANSWER = minutes(10);
/** These queue a pod for as long as it takes, so their silence shows nothing. */
const QUEUEING = /^(?:volcano|yunikorn|(?:kai|runai|koord)-scheduler)$/;
const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

export const isWaiting = ({ isLive, phase, node }: Entry): boolean => isLive && phase === "Pending" && !node;

/** The scheduler's latest words on a pod, from its status or its Events. */
export function refusalOf({ schedulerSays, reports }: Entry): string | undefined {
  const refusals = reports.filter((report) => report.type === "unscheduled").sort((a, b) => b.lastSeen - a.lastSeen);
  return schedulerSays || refusals[0]?.message;
}

function fits({ nodeSelector, affinity = [] }: PodSpec, node: Entry): boolean {
  const labels = { ...node.spec.labels, "metadata.name": node.name };
  const hasAffinity =
    affinity.length === 0 || affinity.some((term) => term.length > 0 && term.every((one) => meets(one, labels)));
  return selects(nodeSelector, labels) && hasAffinity;
}

function untolerated({ tolerations }: PodSpec, node: Entry): Taint[] {
  const { taints = [] } = node.spec;
  // The autoscalers' own taints count as a cordon too, and are there by name.
  return (node.unschedulable && taints.length === 0 ? [CORDON] : taints).filter(
    (taint) =>
      taint.effect !== "PreferNoSchedule" &&
      !tolerations.some(
        ({ key = taint.key, effect = taint.effect, value, anyValue }) =>
          key === taint.key && effect === taint.effect && (anyValue || value === taint.value),
      ),
  );
}

function keptOff(spec: PodSpec, nodes: Entry[]): Omit<Mismatch, "on"> | undefined {
  const fitting = nodes.filter((node) => fits(spec, node)).map((node) => ({ node, taints: untolerated(spec, node) }));
  if (fitting.length === 0 || fitting.some(({ taints }) => taints.length === 0)) return undefined;
  const workers = fitting.filter(({ taints }) => !taints.some(({ key }) => CONTROL_PLANE.test(key)));
  const meant = workers.length > 0 ? workers : fitting;
  const tainted = meant.filter(({ taints }) => !taints.some(({ key }) => key === CORDON.key));
  const names = (tainted.length > 0 ? tainted : meant).map(({ node }) => node.name);
  const selector = pairsOf(spec.nodeSelector);
  const asks = selector.length > 0 ? `selector \`${selector}\`` : "node affinity";
  const start = `The pod's ${asks} fits ${quoted(names)}, but ${names.length > 1 ? "those nodes are" : "that node is"}`;
  if (tainted.length === 0)
    return { cause: "schedule.no-nodes", details: { compared: `${start} cordoned.`, node: names[0] } };

  const taints = tainted.flatMap((one) => one.taints);
  const keys = sortedSet(taints.map(({ key }) => key)).join(", ");
  const written = taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ""}:${effect}`);
  const subject = SET_BY_KUBERNETES.test(keys) ? UNHEALTHY : keys;
  const compared = `${start} tainted ${quoted(written)}, which it does not tolerate.`;
  return {
    cause: "schedule.untolerated-taint",
    subject,
    details: { compared, taints: subject, node: names[0], taint: written[0] },
  };
}

function* blamedOnSelector(waiting: Entry[], view: ClusterView): Generator<Mismatch> {
  const nodes = view.all("Node").filter(({ spec }) => spec.labels && spec.taints);
  const verdictOn = remembered((spec: string) => keptOff(JSON.parse(spec), nodes));
  for (const pod of waiting) {
    const refusal = refusalOf(pod);
    if (!pod.spec.pod || !refusal || obstacleIn(refusal) !== "node-affinity") continue;
    // The message counts the nodes, which shows whether all of them are known.
    if (!(nodes.length >= Number(/\b0\/(\d+) nodes/.exec(refusal)?.[1]))) continue;
    const { nodeSelector, affinity, tolerations } = pod.spec.pod;
    const verdict = verdictOn(JSON.stringify({ nodeSelector, affinity, tolerations }));
    if (verdict) yield { ...verdict, on: pod };
  }
}

function* unanswered(view: ClusterView): Generator<Mismatch> {
  const pods = view.all("Pod").filter(({ spec }) => spec.pod);
  for (const [scheduler, own] of groupBy(pods, ({ spec }) => spec.pod?.scheduler ?? DEFAULT_SCHEDULER)) {
    const isAnswered = (pod: Entry): boolean => pod.schedulerSays !== undefined || refusalOf(pod) !== undefined;
    // Static pods, and gated ones, are given their condition by others.
    const placed = own.filter(
      (pod) => isAnswered(pod) && (pod.node ? pod.workload?.kind : refusalOf(pod)?.startsWith("0/")),
    );
    const lastAnswered = maxOf(placed, ({ createdAt = 0 }) => createdAt);
    const isDefault = scheduler === DEFAULT_SCHEDULER;
    const isRunning = (): boolean =>
      pods.some(({ isReady, name }) => isReady && name.startsWith(scheduler) && name.includes("scheduler"));
    if (!isDefault && (placed.length > 0 || QUEUEING.test(scheduler) || isRunning())) continue;
    for (const pod of own) {
      const { createdAt: since = view.now } = pod;
      const isOverdue = view.now - since >= (isDefault ? ANSWER : OTHER_SCHEDULERS_ANSWER);
      // A scheduler that has dealt with a later pod is running. Ages in a table are only roughly right.
      if (!isWaiting(pod) || isAnswered(pod) || !isOverdue || lastAnswered > since + ANSWER) continue;
      const compared = "The pod has no node, and no scheduler has said why, as a running one does within seconds.";
      yield { on: pod, cause: "schedule.scheduler-down", subject: scheduler, since, details: { compared } };
    }
  }
}

export function* schedulingMismatches(view: ClusterView): Generator<Mismatch> {
  const waiting = view.all("Pod").filter(isWaiting);
  if (waiting.length === 0) return;
  yield* blamedOnSelector(waiting, view);
  yield* unanswered(view);
}
