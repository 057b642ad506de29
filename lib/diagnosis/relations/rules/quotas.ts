// A Service or claim that a quota refused. Only whoever applied it saw the error, so all that is left is its absence.

import { groupBy, maxOf, minOf } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import type { Allowance } from "../../../intake/spec.ts";
import type { Calls } from "../calls.ts";
import { amountOf, quoted } from "../compare.ts";
import type { Entry } from "../entry.ts";
import type { ClusterView, Mismatch } from "../view.ts";
import { numberOf, SIDE_PORT } from "./ports.ts";
import { isWaiting, refusalOf } from "./scheduling.ts";

/** The objects of one release are made within this of each other, in any order. */
const SAME_RELEASE = minutes(2);
const ON_SERVICES = /^(?:count\/)?services$/;
const ON_CLAIMS = /(?:^|\/)(?:persistentvolumeclaims|requests\.storage)$/;

interface Limit extends Allowance {
  quota: Entry;
}

const roomIn = ({ used, hard }: Allowance): number => amountOf(hard) - amountOf(used);

function refused(on: Entry, { quota, resource, used, hard }: Limit, refusedKind: string, lack: string): Mismatch {
  const compared = `${lack}, and quota ${quoted([quota.name])} stands at ${used} of ${hard} for ${quoted([resource])}.`;
  return {
    on,
    cause: "admission.quota",
    subject: quota.name,
    details: { compared, quota: quota.name, exceeded: resource, refusedKind },
  };
}

/** A declared port that is not for side matters, and by which the pod says whether it is ready for traffic. */
function servingPortOf(pod: Entry): number | undefined {
  const serving = pod.spec.pod?.containers.flatMap(({ init, ports, probes }) =>
    ports.filter(
      ({ port, name = "" }) =>
        !init &&
        !SIDE_PORT.test(name) &&
        probes.some((probe) => probe.type === "readiness" && numberOf(probe.port, ports) === port),
    ),
  );
  return serving?.[0]?.port;
}

function* refusedServices(limit: Limit, view: ClusterView, called: Set<string>): Generator<Mismatch> {
  const { namespace, createdAt = Number.POSITIVE_INFINITY } = limit.quota;
  const services = view.inNamespace("Service", namespace);
  const isKnown = services.length >= amountOf(limit.used) && services.every(({ spec }) => spec.service?.selector);
  if (!isKnown) return;
  const fullSince = Math.max(
    createdAt,
    maxOf(services, (service) => service.createdAt ?? 0),
  );
  const pods = view
    .inNamespace("Pod", namespace)
    .filter(({ isLive, workload }) => isLive && workload?.kind === "Deployment");
  const families = [...groupBy(pods, ({ family }) => family).values()];
  const unserved = families.filter((own) => own.every((pod) => view.servicesOf(pod).length === 0));
  for (const own of unserved) {
    const [pod] = own;
    const name = pod?.workload?.name;
    if (!pod || !name || view.get("Service", namespace, name)) continue;
    const port = servingPortOf(pod);
    const deployment = view.get("Deployment", namespace, name);
    // Where nearly every workload has a Service, one that came once the quota was full and has none stands out.
    const standsOut =
      port && families.length >= 4 * unserved.length && (deployment?.createdAt ?? 0) >= fullSince - SAME_RELEASE;
    const isCalled = called.has(pod.family);
    if (!standsOut && !isCalled) continue;
    const needs = isCalled ? "is called by that name" : `declares port ${port}`;
    const found = refused(deployment ?? pod, limit, "Service", `${quoted([name])} ${needs} but has no Service`);
    yield isCalled ? found : { ...found, details: { ...found.details, uncalled: "true" } };
  }
}

function* refusedClaims(
  limits: Limit[],
  namespace: string,
  view: ClusterView,
  smallestFree: number,
): Generator<Mismatch> {
  // A limit on a class that the namespace does without says nothing of a claim whose class is unknown.
  const classes = view.inNamespace("PersistentVolumeClaim", namespace).map(({ spec }) => spec.claim?.storageClass);
  const applies = ({ resource }: Limit): boolean => {
    const [className, rest] = resource.split(".storageclass.");
    return !rest || classes.length === 0 || classes.includes(className);
  };
  const limit = limits
    .filter(applies)
    .find((one) => roomIn(one) <= 0 || (one.resource.endsWith("storage") && roomIn(one) < smallestFree));
  if (!limit) return;
  for (const pod of view.inNamespace("Pod", namespace).filter(isWaiting)) {
    const claim = /persistentvolumeclaim "([\w.-]{1,253})" not found/.exec(refusalOf(pod) ?? "")?.[1];
    if (!claim || view.get("PersistentVolumeClaim", namespace, claim)) continue;
    const offer = roomIn(limit) > 0 ? ", every free volume is larger than the room left" : "";
    yield refused(pod, limit, "claim", `Claim ${quoted([claim])} does not exist${offer}`);
  }
}

export function* quotaMismatches(view: ClusterView, calls: Calls): Generator<Mismatch> {
  const quotas = view.all("ResourceQuota");
  if (quotas.length === 0) return;
  const called = new Set<string>();
  for (const { service, namespace, name } of calls.all()) if (!service) called.add(`${namespace}/${name}`);
  const free = view.all("PersistentVolume").filter(({ phase }) => phase === "Available");
  const smallestFree = free.length > 0 ? minOf(free, ({ spec }) => amountOf(spec.volume?.size ?? "")) : 0;
  for (const [namespace, own] of groupBy(quotas, (quota) => quota.namespace)) {
    const limits = own.flatMap((quota) => quota.spec.quota?.map((allowance) => ({ ...allowance, quota })) ?? []);
    const onServices = limits.find((limit) => ON_SERVICES.test(limit.resource) && roomIn(limit) <= 0);
    if (onServices) yield* refusedServices(onServices, view, called);
    yield* refusedClaims(
      limits.filter(({ resource }) => ON_CLAIMS.test(resource)),
      namespace,
      view,
      smallestFree,
    );
  }
}
