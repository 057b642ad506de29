import { earliest } from "../../../core/lists.ts";
import { hours, minutes } from "../../../core/time.ts";
import { ANY_ALERT, type KnownAlert, knownAlert } from "../../alerts/known.ts";
import type { Catalogue } from "../../causes/catalogue.ts";
import type { Timing } from "../../causes/timing.ts";
import type { FailureSignal } from "../../signal.ts";
import type { KnownObject } from "../problems/objects.ts";
import type { Problem } from "../problems/problem.ts";
import { hasRecovered, type Recovery, recoveryOf } from "../problems/recovery.ts";
import type { Trouble } from "../problems/trouble.ts";
import type { TroubleIndex } from "../problems/trouble-index.ts";
import { troublesOf } from "../problems/troubles.ts";
import type { TimeWatch } from "../time-watch.ts";

/** A firing alert is repeated every 12 hours in kube-prometheus and daily in many configs, at its group's next turn. */
export const ALERT_SILENCE = hours(24) + minutes(45);
/** How long the other of an HA pair may go on retrying a notification that is out of date. */
const LATE_COPY = minutes(5);
export const WATCHDOG_KEY = "alert/watchdog";

/** One alert, judged as if nothing explained it. */
export interface JudgedAlert extends KnownAlert {
  problem: Problem;
  /** When Alertmanager says that it ended. */
  resolvedAt?: number;
}

/** An alert's rule has done the waiting. */
export const alreadySettled = (timing: Timing): Timing => ({
  ...timing,
  opens: "definite",
  settle: 0,
  patience: undefined,
});

function troubleOf(signal: FailureSignal, objects: Map<string, KnownObject>, catalogue: Catalogue): Trouble[] {
  return troublesOf([signal], objects, catalogue).map((trouble) => ({
    ...trouble,
    key: signal.key,
    timing: alreadySettled(trouble.timing),
    quietAfter: Math.max(trouble.quietAfter, ALERT_SILENCE),
    // A failed Job is reported for as long as it is kept.
    lastEventAt: trouble.timing.outlivesObject ? trouble.firstSeen : trouble.lastSeen,
    harmless: false,
  }));
}

function resolvedAt({ object, latest: { key, alert, lastSeen } }: Trouble): number | undefined {
  const end = object.steps.find((step) => step.key === key)?.alert;
  if (!end || end.endsAt < (alert?.startsAt ?? lastSeen)) return undefined;
  // An alert that expired while Prometheus was cut off comes back with its old start.
  return alert?.undated || lastSeen <= end.sentAt + LATE_COPY ? Math.min(end.endsAt, end.sentAt) : undefined;
}

function judge(root: Trouble, heardUntil: number, index: TroubleIndex, watch: TimeWatch): JudgedAlert {
  const known = knownAlert(root.latest.alert?.name ?? "");
  const at = resolvedAt(root);
  // Kubernetes can show that a pod or a node is well again, but knows nothing of what a rule measures.
  const isAboutState = known.role !== "measure" && known.role !== "other" && root.cause.id !== ANY_ALERT;
  const shown = isAboutState && at === undefined ? recoveryOf(root, root, index) : undefined;
  const recovery: Recovery | undefined = at === undefined ? shown : { at, heldAt: at, tentative: false };
  const quietAt = Math.max(root.lastSeen + root.quietAfter, root.key === WATCHDOG_KEY ? 0 : heardUntil);
  const state = hasRecovered(recovery, watch) ? "cleared" : watch.passed(quietAt) ? "silent" : "failing";
  const { firstSeen, lastSeen } = root;
  const endsAt = recovery?.heldAt ?? quietAt;
  return {
    ...known,
    resolvedAt: at,
    problem: { root, symptoms: [], liveSymptoms: [], state, firstSeen, lastSeen, recovery, endsAt },
  };
}

export function judgeAlerts(
  signals: readonly FailureSignal[],
  objects: Map<string, KnownObject>,
  catalogue: Catalogue,
  index: TroubleIndex,
  watch: TimeWatch,
): JudgedAlert[] {
  const troubles = signals.flatMap((signal) => (signal.alert ? troubleOf(signal, objects, catalogue) : []));
  const outage = troubles.find(({ key }) => key === WATCHDOG_KEY);
  // While no alert gets through, the lack of a repeat says nothing.
  const heardUntil = ({ lastSeen, quietAfter }: Trouble): number => {
    if (!outage || lastSeen + quietAfter < outage.firstSeen) return 0;
    return (earliest([resolvedAt(outage), outage.lastSeen + outage.quietAfter]) ?? 0) + ALERT_SILENCE;
  };
  return troubles.map((trouble) => judge(trouble, heardUntil(trouble), index, watch));
}
