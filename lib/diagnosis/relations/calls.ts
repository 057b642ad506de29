// Who calls which Service, as far as settings and last words tell.
import { joined } from "../../core/lists.ts";
import type { AddressSetting } from "../../intake/spec.ts";
import type { Diagnosis } from "../signal.ts";
import type { Entry } from "./entry.ts";
import { type ClusterView, indexBy, remembered } from "./view.ts";

export interface ServiceCall extends Partial<AddressSetting> {
  pod: Entry;
  container: { name: string; init: boolean };
  host: string;
  /** The Service that the host stands for, whether or not it exists. */
  namespace: string;
  name: string;
  service?: Entry;
  /** The container crashed, saying that it cannot reach this host. */
  lastWords?: Diagnosis;
}

/** Calls are worked out each time that they are asked for, since there are several for every pod. */
export interface Calls {
  all(): Iterable<ServiceCall>;
  from(pod: Entry): ServiceCall[];
  /** From pods other than its own. */
  to(service: Entry): ServiceCall[];
}

export const isLoopback = (host: string): boolean => host === "localhost" || host.startsWith("127.");

export const CANNOT_REACH = /^container\.(?:dependency-unreachable|name-unresolved)$/;

function serviceNamedBy(host: string, own: string, view: ClusterView): { namespace: string; name: string } | undefined {
  const [, name, namespace] = /^(?:[^.]+\.)?([^.]+)\.([^.]+)\.svc(?:\.cluster\.local)?$/.exec(host) ?? [];
  if (name && namespace) return { namespace, name };
  const [first = "", second, third] = host.split(".");
  if (second === undefined) return { namespace: own, name: first };
  if (third !== undefined) return undefined;
  // Two words are a pod of a headless Service, a Service in a namespace, or a domain outside.
  if (view.get("Service", own, second)?.spec.service?.clusterIP === "None" && !view.get("Service", second, first)) {
    return { namespace: own, name: second };
  }
  return view.inNamespace("Service", second).length > 0 ? { namespace: second, name: first } : undefined;
}

type Callee = Pick<ServiceCall, "namespace" | "name" | "service">;

export function callsIn(view: ClusterView): Calls {
  const atAddress = indexBy(view.all("Service"), ({ spec }) => [spec.service?.clusterIP ?? ""]);
  const calleesFrom = remembered((own: string) =>
    remembered((host: string): Callee | undefined => {
      if (isLoopback(host)) return undefined;
      const named = /^[\d.]+$/.test(host) ? atAddress(host)[0] : serviceNamedBy(host, own, view);
      if (!named) return undefined;
      const { namespace, name } = named;
      return { namespace, name, service: view.get("Service", namespace, name) };
    }),
  );

  function from(pod: Entry, only?: Entry): ServiceCall[] {
    if (!pod.isLive || !(pod.node || pod.runs.length > 0)) return [];
    const anyCalleeAt = calleesFrom(pod.namespace);
    const calleeAt = (host: string): Callee | undefined => {
      const callee = anyCalleeAt(host);
      return only && callee?.service !== only ? undefined : callee;
    };
    const configured: ServiceCall[] = [];
    for (const { name, init, addresses } of pod.spec.pod?.containers ?? []) {
      if (init && pod.phase !== "Pending") continue;
      for (const { setting, host, port, holds } of addresses) {
        const callee = calleeAt(host);
        if (!callee) continue;
        const { namespace, name: called, service } = callee;
        configured.push({
          pod,
          container: { name, init },
          setting,
          host,
          port,
          holds,
          namespace,
          name: called,
          service,
        });
      }
    }
    if (!pod.runs.some(({ lastWords }) => lastWords)) return configured;
    const failed = pod.runs.flatMap(({ name, init, lastWords }): ServiceCall[] => {
      const { host, port } = lastWords?.details ?? {};
      if (!lastWords || !host || !CANNOT_REACH.test(lastWords.cause)) return [];
      const callee = calleeAt(host);
      return callee
        ? [{ pod, container: { name, init }, host, port: Number(port) || undefined, lastWords, ...callee }]
        : [];
    });
    for (const one of failed) {
      const same = configured.find(
        ({ container, namespace, name, port }) =>
          container.name === one.container.name &&
          namespace === one.namespace &&
          name === one.name &&
          (one.port ?? port) === port,
      );
      if (same) same.lastWords = one.lastWords;
      else configured.push(one);
    }
    return configured;
  }

  function* all(): Generator<ServiceCall> {
    for (const pod of view.all("Pod")) yield* from(pod);
  }

  const callersOf = indexBy(view.all("Pod"), (pod) => {
    const own = view.servicesOf(pod);
    const called = new Set(from(pod).map(({ service }) => service));
    return [...called].filter((service) => service && !own.includes(service));
  });
  const to = (service: Entry): ServiceCall[] => joined(callersOf(service).map((pod) => from(pod, service)));
  return { all, from: (pod) => from(pod), to };
}

export const callersIn = (calls: ServiceCall[]): string[] => calls.map(({ pod }) => pod.workload?.name ?? pod.name);
