// Why a Service leads nowhere, and which crashes follow from that.
import { maxOf } from "../../../core/lists.ts";
import { type Calls, callersIn } from "../calls.ts";
import { pairsOf, quoted } from "../compare.ts";
import { type Entry, START_UP } from "../entry.ts";
import { type ClusterView, type Mismatch, remembered, WORKLOAD_KINDS } from "../view.ts";
import { lostPort, portMismatch } from "./ports.ts";
import { lacksLeader, selectorRule } from "./selector.ts";

function scaledToZero(workload: Entry, service: Entry, callers: string[]): Mismatch {
  const compared = `It has 0 replicas, so Service ${quoted([service.name])} has no pods, and ${quoted(callers)} still ${new Set(callers).size > 1 ? "call" : "calls"} that Service.`;
  return { on: workload, cause: "workload.scaled-to-zero", details: { compared, service: service.name } };
}

function noEndpoints(service: Entry, callers: string[], pods: Entry[], dependency?: string): Mismatch {
  const found = pods.length > 0 ? "none of those pods is ready" : "no ready pod has those labels";
  const called = callers.length > 0 ? ` It is called by ${quoted(callers)}.` : "";
  const compared = `The Service selects \`${pairsOf(service.spec.service?.selector ?? {})}\`, and ${found}.${called}`;
  return { on: service, cause: "service.no-endpoints", subject: service.name, details: { compared, dependency } };
}

export function* serviceMismatches(view: ClusterView, calls: Calls): Generator<Mismatch> {
  const wrongSelector = selectorRule(view);
  const autoscaled = remembered(
    (namespace: string) =>
      new Set(view.inNamespace("HorizontalPodAutoscaler", namespace).map(({ spec }) => spec.scales)),
  );
  const isParked = ({ spec, isOwned, namespace, name }: Entry): boolean =>
    spec.parkable || isOwned || autoscaled(namespace).has(name);

  /** `family` is where the trouble of a Service that leads nowhere is to be found. */
  function judge(service: Entry): { mismatch?: Mismatch; family?: string } {
    const own = wrongSelector(service) ?? portMismatch(service, view, calls) ?? lostPort(service, calls);
    if (own) return { mismatch: own, family: service.family };
    const { namespace } = service;
    const pods = view.podsOf(service);
    const endpoints = view.endpointsOf(service);
    if (endpoints?.ready || pods.some(({ isReady }) => isReady) || !(endpoints || view.knowsPods(namespace))) return {};

    const callers = callersIn(calls.to(service));
    const workloads = view.workloadsOf(service);
    const family = (pods[0] ?? workloads[0])?.family;
    if (pods.length === 0 && workloads.length > 0 && workloads.every(({ wantedReplicas }) => wantedReplicas === 0)) {
      const [workload] = workloads;
      if (!workload || callers.length === 0 || workloads.some(isParked)) return {};
      return { mismatch: scaledToZero(workload, service, callers), family };
    }
    // Somebody who shows one Service and nothing that could be behind it is asking about that Service.
    const isAlone = ["Pod", ...WORKLOAD_KINDS].every((kind) => view.inNamespace(kind, namespace).length === 0);
    const isAskedAbout = isAlone && !view.isListed("Service", namespace) && view.all("Service").length === 1;
    const since = maxOf([service, ...pods], ({ readyChangedAt, createdAt }) => readyChangedAt ?? createdAt ?? 0);
    // A workload that wants pods and has none is between two, or has a fault of its own.
    const isPassing = view.now - since < START_UP || (pods.length === 0 && workloads.length > 0);
    const mayBeLeftOut =
      pods.length === 0 &&
      !endpoints &&
      !view.isSurelyWhole("Pod", namespace) &&
      !calls.to(service).some(({ lastWords }) => lastWords);
    const isMissed = (!mayBeLeftOut && (callers.length > 0 || isAskedAbout)) || lacksLeader(service, view);
    if (isPassing || !isMissed) return { family };
    return { mismatch: noEndpoints(service, callers, pods, family), family: family ?? service.family };
  }

  for (const service of view.all("Service")) {
    const { type, selector = {} } = service.spec.service ?? {};
    if (!service.isLive || type === "ExternalName" || Object.keys(selector).length === 0) continue;
    const { mismatch, family } = judge(service);
    if (mismatch) yield mismatch;
    for (const { pod, container, lastWords } of family ? calls.to(service) : []) {
      if (!lastWords) continue;
      yield { on: pod, container, cause: lastWords.cause, subject: lastWords.subject, details: { dependency: family } };
    }
  }
}
