// A Service whose selector misses the pods that it was written for.
import { groupBy, minOf } from "../../../core/lists.ts";
import type { LabelSet, ServicePort } from "../../../intake/spec.ts";
import { isMisspelling, letters, pairsOf, quoted, resembles, stemsOf } from "../compare.ts";
import type { Entry } from "../entry.ts";
import { type ClusterView, indexBy, type Mismatch } from "../view.ts";
import { portsOf } from "./ports.ts";

/** Of the workloads that share a port or a label's value, no more are tried. */
const MOST_TRIED = 50;
/** Kubernetes and meshes add these to pods, and some change with every release. */
const GENERATED = /hash$|pod-name$|pod-index$|generation$|istio\.io\/|linkerd\.io\/|version$|chart$|^topology\./;
const RUNS_TO_AN_END = /^(?:Cron)?Job$/;
/** A label that pods are given as they win or lose an election. */
const ELECTED =
  /(?:leader|primary|master|active)=|=(?:leader|primary|master|active|follower|replica|slave|secondary|standby)$/i;

const serves = (pod: Entry, ports: ServicePort[]): boolean =>
  portsOf(pod).some(({ port, name }) => ports.some(({ target }) => target === port || (name && target === name)));

const missedBy = (selector: LabelSet, labels: LabelSet = {}): [string, string][] =>
  Object.entries(selector).filter(([key, value]) => labels[key] !== value);

/** How far a selector is from a pod's labels: a slip of the pen, a word or label more, or something else. */
function gapBetween(selector: LabelSet, labels: LabelSet): "slip" | "addition" | "other" {
  const missed = missedBy(selector, labels);
  const isSlip = ([key, value]: [string, string]): boolean =>
    key in labels
      ? isMisspelling(value, labels[key] ?? "")
      : /^[a-z].{3}/.test(value) && Object.values(labels).includes(value);
  if (missed.every(isSlip)) return "slip";
  const fitsInPart = missed.length < Object.keys(selector).length;
  const isAddition = ([key, value]: [string, string]): boolean =>
    key in labels ? resembles(value, labels[key] ?? "") : fitsInPart;
  return missed.every((pair) => isSlip(pair) || isAddition(pair)) ? "addition" : "other";
}

/** The selector is right, and no pod holds the role. A label that the pods' template sets is no such role. */
function awaitsElection(selector: LabelSet, pod: Entry, view: ClusterView): boolean {
  const { labels = {} } = pod.spec;
  const template = view.get(pod.workload?.kind ?? "", pod.namespace, pod.workload?.name ?? "")?.spec.labels ?? {};
  const missed = missedBy(selector, labels);
  const isRole = ([key, value]: [string, string]): boolean =>
    ELECTED.test(`${key}=${value}`) && !(key in template) && !isMisspelling(value, labels[key] ?? "");
  return missed.length < Object.keys(selector).length && missed.every(isRole);
}

/** A workload's main Service, which leads nowhere until one of its pods is elected. */
export function lacksLeader(service: Entry, view: ClusterView): boolean {
  if (view.podsOf(service).length > 0) return false;
  const { namespace, name, spec } = service;
  const { selector = {} } = spec.service ?? {};
  const lasting = Object.entries(selector).filter((pair) => !ELECTED.test(pair.join("=")));
  return view.selected(namespace, Object.fromEntries(lasting)).some(({ workload }) => workload?.name === name);
}

function isMeant(service: Entry, pod: Entry, view: ClusterView): boolean {
  const { selector = {}, ports = [] } = service.spec.service ?? {};
  const gap = gapBetween(selector, pod.spec.labels ?? {});
  const hasItsName = pod.workload?.name === service.name;
  if (awaitsElection(selector, pod, view)) return false;
  // A second Service for the same pods may be waiting for a canary or a replica.
  const others = view.servicesOf(pod);
  if (others.length > 0) {
    const isOnlyWayIn = others.every(({ spec }) => spec.service?.clusterIP === "None");
    if (hasItsName && (pod.workload?.kind === "Deployment" || isOnlyWayIn)) return true;
    // `zone-c` is no slip for `zone-a` where each has a Service of its own name.
    const isOfSibling = missedBy(selector, pod.spec.labels).some(([key, value]) =>
      others.some(({ name }) => name === service.name.split(value).join(pod.spec.labels?.[key] ?? value)),
    );
    return gap === "slip" && serves(pod, ports) && !isOfSibling;
  }
  if (hasItsName) return true;
  const isNamedAlike = resembles(service.name, pod.workload?.name ?? pod.name);
  if (portsOf(pod).length === 0) return gap === "slip" || (gap === "addition" && isNamedAlike);
  return serves(pod, ports) && (gap !== "other" || isNamedAlike);
}

/** The selector's own keys with the pods' values, or all of their lasting labels where that would select others too. */
function selectorFor(pod: Entry, selector: LabelSet, view: ClusterView): LabelSet | undefined {
  const labels = Object.entries(pod.spec.labels ?? {});
  return [labels.filter(([key]) => key in selector), labels.filter(([key]) => !GENERATED.test(key))]
    .filter((pairs) => pairs.length > 0)
    .map((pairs): LabelSet => Object.fromEntries(pairs))
    .find((candidate) => view.selected(pod.namespace, candidate).every(({ family }) => family === pod.family));
}

function mismatch(service: Entry, pod: Entry, view: ClusterView): Mismatch {
  const { selector = {} } = service.spec.service ?? {};
  const wanted = selectorFor(pod, selector, view);
  const has = pairsOf(wanted ?? pod.spec.labels ?? {});
  const workload = pod.workload?.name ?? pod.name;
  const compared = `The Service selects \`${pairsOf(selector)}\`; the pods of ${quoted([workload])} have \`${has}\`.`;
  return {
    on: service,
    cause: "service.selector-mismatch",
    subject: service.name,
    details: { compared, selector: wanted && has.join(",") },
  };
}

export function selectorRule(view: ClusterView): (service: Entry) => Mismatch | undefined {
  const lasting = view
    .all("Pod")
    .filter(({ isLive, spec, workload }) => isLive && spec.labels && !RUNS_TO_AN_END.test(workload?.kind ?? ""));
  const families = groupBy(lasting, ({ family }) => family);
  const examples = [...families.values()].flatMap((pods) => pods.slice(-1));
  const podsWith = indexBy(examples, (pod) =>
    [
      `name ${pod.workload?.name}`,
      ...Object.values(pod.spec.labels ?? {}).map((value) => `label ${letters(value)}`),
      ...portsOf(pod).flatMap(({ port, name }) => [`port ${port}`, `port ${name}`]),
    ].map((key) => `${pod.namespace} ${key}`),
  );

  /** A workload's pods differ in role and ordinal, and a fix must keep those that the selector asks for. */
  function nearest(example: Entry, selector: LabelSet): Entry {
    const pods = families.get(example.family)?.slice(-MOST_TRIED) ?? [];
    const fewest = minOf(pods, ({ spec }) => missedBy(selector, spec.labels).length);
    return pods.findLast(({ spec }) => missedBy(selector, spec.labels).length === fewest) ?? example;
  }

  return (service) => {
    const { namespace, name, spec } = service;
    const { selector = {}, ports = [] } = spec.service ?? {};
    const selected = view.podsOf(service);
    if (selected.length > 0) {
      // It has another workload's pods, which do not serve its port, while its own do and have no Service.
      const [own] = podsWith(`${namespace} name ${name}`);
      const isForeign = (pod: Entry): boolean =>
        pod.family !== own?.family && portsOf(pod).length > 0 && !serves(pod, ports);
      const isLeftOut = own && serves(own, ports) && view.servicesOf(own).length === 0;
      return isLeftOut && selected.every(isForeign) ? mismatch(service, nearest(own, selector), view) : undefined;
    }
    const endpoints = view.endpointsOf(service);
    const selectsNothing = endpoints ? endpoints.ready + (endpoints.unready ?? 0) === 0 : view.knowsPods(namespace);
    if (!selectsNothing || view.workloadsOf(service).length > 0) return undefined;
    const candidates = [
      ...stemsOf(name).map((stem) => `name ${stem}`),
      ...Object.values(selector).flatMap((value) => stemsOf(value).map((stem) => `label ${letters(stem)}`)),
      ...ports.map(({ target }) => `port ${target}`),
    ].flatMap((key) => podsWith(`${namespace} ${key}`).slice(0, MOST_TRIED));
    const meant = [...new Set(candidates)]
      .map((pod) => nearest(pod, selector))
      .find((pod) => isMeant(service, pod, view));
    return meant && mismatch(service, meant, view);
  };
}
