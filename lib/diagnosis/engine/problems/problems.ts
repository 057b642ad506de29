import { compareText, earliest, groupBy, joined, maxOf, minOf } from "../../../core/lists.ts";
import { once } from "../../../core/once.ts";
import { minutes } from "../../../core/time.ts";
import type { Catalogue } from "../../causes/catalogue.ts";
import type { FailureSignal, ProgressSignal, Signal } from "../../signal.ts";
import { judgeAlerts } from "../alerts/alert-problems.ts";
import { withAlerts } from "../alerts/with-alerts.ts";
import { partsOf } from "../combined.ts";
import { type TimeWatch, watchAt } from "../time-watch.ts";
import { type Fold, fold } from "./fold.ts";
import { grouped, type Known } from "./grouping.ts";
import { blamesNodePlugin } from "./node-plugins.ts";
import { knownObjects, lastTime } from "./objects.ts";
import type { Problem } from "./problem.ts";
import { deletedAt, hasRecovered, recoveryOf } from "./recovery.ts";
import { crowdedOutUntil } from "./starvation.ts";
import type { Trouble } from "./trouble.ts";
import { indexOf, type TroubleIndex } from "./trouble-index.ts";
import { mayOverride, sameContainer, troublesOf } from "./troubles.ts";

/** Time for a replacement to start, or to fail in the same way. */
const AFTER_GONE = minutes(10);

/** These make one kind of thing, so each attempt has one refusal. */
const MAKES_ONLY_PODS = /^(?:ReplicaSet|ReplicationController|Job)$/;

/** A controller that has long been refused for another reason has got past this one. */
const isRefusedOtherwise = (trouble: Trouble, other: Trouble): boolean =>
  MAKES_ONLY_PODS.test(trouble.object.ref.kind) &&
  [trouble, other].every(({ latest }) => latest.reason === "FailedCreate") &&
  !trouble.ongoing &&
  (other.firstSeen > trouble.lastSeen || other.lastSeen > trouble.lastSeen + minutes(1));

function goneAt(trouble: Trouble, index: TroubleIndex): number | undefined {
  const { stage, outlivesObject } = trouble.timing;
  const deleted = outlivesObject ? undefined : deletedAt(trouble.object, trouble);
  const superseded =
    // A comparison knows more than the reports that go on beside it.
    !(trouble.ongoing && trouble.details.compared) &&
    index
      .on(trouble.object)
      .some(
        (other) =>
          (stage === undefined ? isRefusedOtherwise(trouble, other) : other.timing.stage === stage) &&
          other.lastSeen > trouble.lastSeen &&
          !other.cause.symptom &&
          !other.harmless &&
          mayOverride(other, trouble) &&
          other.fingerprint !== trouble.fingerprint &&
          sameContainer(other.container?.name, trouble.container?.name),
      );
  return deleted ?? (superseded ? trouble.lastSeen : undefined);
}

/** Since when a trouble's silence counts, on the clock that it is judged by. */
function lastHeard(trouble: Trouble, quietAfter: number, index: TroubleIndex): number {
  const { lastSeen, skew, signals } = trouble;
  // What came late, but in time to be told, may be from a slow clock that has yet to show itself.
  const came = maxOf(signals, ({ lag, receivedAt }) => (lag !== undefined && lag - skew < quietAfter ? receivedAt : 0));
  return Math.max(came, (crowdedOutUntil(trouble, index.on(trouble.object)) ?? lastSeen) + skew);
}

function judge({ root, symptoms }: Fold, index: TroubleIndex, watch: TimeWatch): Problem {
  const all = [root, ...symptoms];
  const own = all.filter(({ object }) => object === root.object);
  // A symptom on the same object outdates evidence. One elsewhere only lags behind.
  const lastSeen = maxOf(own, (trouble) => trouble.lastSeen);
  const lastEventAt = maxOf(own, (trouble) => trouble.lastEventAt);
  const failure = {
    lastSeen,
    skew: maxOf(own, (trouble) => trouble.lastSeen + trouble.skew) - lastSeen,
    lastEventAt,
    eventSkew: own.find((trouble) => trouble.lastEventAt === lastEventAt)?.eventSkew ?? 0,
    ongoing: own.some(({ ongoing }) => ongoing),
  };
  const recovery = recoveryOf(root, failure, index);
  const quietAfter = maxOf(all, (trouble) => trouble.quietAfter);

  const standing = symptoms.filter(
    (symptom) => goneAt(symptom, index) === undefined && !hasRecovered(recoveryOf(symptom, symptom, index), watch),
  );
  const quietAtOf = (trouble: Trouble): number => lastHeard(trouble, quietAfter, index) + quietAfter;
  const liveSymptoms = standing.filter((symptom) => !watch.passed(quietAtOf(symptom)));
  const quietAt = maxOf([root, ...standing], quietAtOf);
  const gone = liveSymptoms.length === 0 ? goneAt(root, index) : undefined;

  const silentAt = earliest([quietAt, gone === undefined ? undefined : gone + root.skew + AFTER_GONE]) ?? quietAt;
  const unproven = gone !== undefined ? "gone" : watch.passed(quietAt) ? "silent" : "failing";
  return {
    root,
    symptoms,
    state: hasRecovered(recovery, watch) ? "cleared" : unproven,
    firstSeen: minOf(own, ({ firstSeen }) => firstSeen),
    lastSeen: maxOf(all, ({ lastSeen }) => lastSeen),
    recovery,
    endsAt: recovery?.heldAt ?? silentAt,
    liveSymptoms,
    victims:
      root.object.ref.kind === "Node"
        ? symptoms.map((one) => judge({ root: one, symptoms: [] }, index, watch))
        : undefined,
  };
}

const waitsAsIntended = ({ cause, object }: Trouble): boolean =>
  cause.lastResort === true && Number.isFinite(lastTime(object, "AwaitingPod"));

/** Leaves out a claim that no pod uses yet, and what is a fault only on a dead node, or only on a live one. */
function thoseThatHold(all: Trouble[]): Trouble[] {
  const troubles = all.filter((trouble) => !waitsAsIntended(trouble));
  if (!troubles.some(({ cause }) => cause.holds)) return troubles;
  const index = indexOf(troubles);
  const notReady = groupBy(
    troubles.filter(({ cause }) => cause.id === "node.not-ready"),
    ({ node = "" }) => node,
  );
  const downUntil = once((node: string) => {
    const reports = notReady.get(node) ?? [];
    const fromNode = reports.filter(({ object }) => object.ref.kind === "Node");
    return maxOf(
      fromNode.length > 0 ? fromNode : reports,
      (report) => recoveryOf(report, report, index)?.at ?? Number.POSITIVE_INFINITY,
    );
  });
  // Once the node is back, what was stranded on it stays known so that it can be seen to recover.
  const wasDown = ({ node = "", lastSeen }: Trouble): boolean => downUntil(node) >= lastSeen;
  return troubles.filter((trouble) => trouble.cause.holds?.(trouble.details, { nodeDown: wasDown(trouble) }) ?? true);
}

/** The root causes among the signals of one namespace, or of all that are linked. */
export function problemsAmong(signals: readonly Signal[], catalogue: Catalogue, watch: TimeWatch): Problem[] {
  const failures = signals.filter((signal) => signal.type === "failure");
  // Where a namespace has a signed failure, only signed progress is evidence.
  const guarded = new Set(failures.filter(({ signed }) => signed).map(namespaceOf));
  const believed = signals.filter(
    (signal) => guarded.size === 0 || signal.type === "failure" || signal.signed || !guarded.has(namespaceOf(signal)),
  );
  const objects = knownObjects(believed);
  const reports = failures.filter(({ alert }) => !alert);
  const troubles = thoseThatHold(troublesOf(joined(reports.map(partsOf)), objects, catalogue));
  const folds = fold(troubles, watch);
  // Folding lends evidence, so the index is made after it.
  const index = indexOf(troubles);
  const problems = folds.map((folded) => judge(folded, index, watch));
  if (reports.length === failures.length) return problems;
  return withAlerts(problems, judgeAlerts(failures, objects, catalogue, index, watch), watch);
}

export const namespaceOf = ({ object }: Signal): string => object.namespace ?? "";

/** Only alerts, nodes, their plugins, catalogs, cluster issuers, dependencies and GitOps applications link across namespaces. */
export const linksNamespaces = ({ object, cause, details, alert }: FailureSignal, catalogue: Catalogue): boolean =>
  alert !== undefined ||
  object.kind === "Node" ||
  object.kind.endsWith("ClusterIssuer") ||
  blamesNodePlugin(cause) ||
  details.workloadNamespace !== undefined ||
  details.dependency?.startsWith(`${object.namespace}/`) === false ||
  catalogue.get(cause).follows === "catalog-pod";

/** From one cluster's signals to its root causes, in one go. */
export function problemsOf(
  { failures, progress, ...known }: Known & { failures: readonly FailureSignal[]; progress: readonly ProgressSignal[] },
  catalogue: Catalogue,
  now: number,
): Problem[] {
  const areaOf = failures.some((signal) => linksNamespaces(signal, catalogue)) ? (): string => "*" : namespaceOf;
  const areas = groupBy<Signal>(failures, areaOf);
  for (const signal of progress) areas.get(areaOf(signal))?.push(signal);
  const inOrder = [...areas].sort(([a], [b]) => compareText(a, b));
  return grouped(joined(inOrder.map(([, signals]) => problemsAmong(signals, catalogue, watchAt(now)))), known);
}
