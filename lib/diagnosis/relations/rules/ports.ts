// A Service that sends traffic where its pods do not listen. Declaring a port is optional, so a number that is not
// declared proves nothing by itself.
import type { ContainerSpec, DeclaredPort, ServicePort } from "../../../intake/spec.ts";
import { type Calls, callersIn } from "../calls.ts";
import { quoted } from "../compare.ts";
import type { Entry } from "../entry.ts";
import type { ClusterView, Mismatch } from "../view.ts";

/** Charts leave these in a Service while the feature behind them is off. */
export const SIDE_PORT = /metric|prom|monitor|telemetry|exporter|stats|health|probe|admin|debug|pprof|jmx|manage/;
const RUNS_ON_TCP = /^(?:https?2?|h2c|grpc|tcp|tls|web|wss?)(?:-|$)/;

/** Nearly every web Service offers these, and templates declare them whatever the image listens on. */
const WEB_PORTS = [80, 443];

const containersOf = (pod: Entry): ContainerSpec[] => pod.spec.pod?.containers.filter(({ init }) => !init) ?? [];
export const portsOf = (pod: Entry): DeclaredPort[] => containersOf(pod).flatMap(({ ports }) => ports);

export const numberOf = (port: number | string | undefined, declared: DeclaredPort[]): number | undefined =>
  typeof port === "string" ? declared.find(({ name }) => name === port)?.port : port;

const isProbed = (pod: Entry, port: number): boolean =>
  containersOf(pod).some(({ probes, ports }) => probes.some((probe) => numberOf(probe.port, ports) === port));

const leadsTo = ({ target, protocol }: ServicePort, port: DeclaredPort): boolean =>
  protocol === port.protocol && (target === port.port || (port.name !== undefined && target === port.name));

/** The ports of all the Services that select the pod. */
export const portsLeadingTo = (pod: Entry, port: DeclaredPort, view: ClusterView): ServicePort[] =>
  view
    .servicesOf(pod)
    .flatMap(({ spec }) => spec.service?.ports ?? [])
    .filter((offered) => leadsTo(offered, port));

interface Pairing {
  service: Entry;
  offered: ServicePort;
  pod: Entry;
  isCalled: boolean;
  view: ClusterView;
}

/** The declared port that should have been used, if there is one. */
type Miss = { meant?: DeclaredPort } | undefined;

function wrongProtocol({ offered, pod, view }: Pairing, declared: DeclaredPort): Miss {
  if (declared.protocol !== "TCP") {
    // A Service for each protocol is how one port is offered on both.
    const mayServeBoth = isProbed(pod, declared.port) || portsLeadingTo(pod, declared, view).length > 0;
    return offered.protocol === "TCP" && !mayServeBoth ? { meant: declared } : undefined;
  }
  // HTTP/3 runs on UDP, beside the same port on TCP.
  if (offered.port === 443 && portsLeadingTo(pod, declared, view).length > 0) return undefined;
  // TCP is also what a port reads as when its protocol was left out.
  const isNamedTcp = RUNS_ON_TCP.test(offered.appProtocol ?? offered.name ?? "");
  const isOnlyTcp = isProbed(pod, declared.port) && portsLeadingTo(pod, declared, view).length === 0;
  return isNamedTcp || isOnlyTcp || typeof offered.target === "string" ? { meant: declared } : undefined;
}

/** It takes two signs that a declared port was meant, one of which ties that port to this Service. */
function wrongNumber({ service, offered, pod, isCalled, view }: Pairing, target: number): Miss {
  const containers = containersOf(pod);
  const mayServe = containers.some(({ ports, mentions }) => ports.length === 0 || mentions.includes(target));
  if (mayServe || isProbed(pod, target)) return undefined;
  const meant = portsOf(pod).find((declared) => {
    const others = portsLeadingTo(pod, declared, view);
    const isTwin = others.some(({ port }) => port === offered.port);
    if (SIDE_PORT.test(declared.name ?? "") || (others.length > 0 && !isTwin)) return false;
    const isSet = containers.some(({ listensOn }) => listensOn === declared.port);
    const ties = [declared.port === offered.port, isSet, isTwin].filter(Boolean).length;
    const isCallTelling = isCalled && (isSet || !WEB_PORTS.includes(declared.port));
    const signs = [isProbed(pod, declared.port), isCallTelling, isSet && service.name === pod.workload?.name];
    return ties > 0 && ties + signs.filter(Boolean).length >= 2;
  });
  return meant && { meant };
}

function missOf(pairing: Pairing): Miss {
  const { service, offered, pod, view } = pairing;
  const { target } = offered;
  const declared = portsOf(pod);
  if (target === undefined || declared.some((port) => leadsTo(offered, port))) return undefined;
  const same = declared.find(({ port, name }) => target === port || target === name);
  if (same) return wrongProtocol(pairing, same);
  if (typeof target === "number") return wrongNumber(pairing, target);
  // Older versions of `describe` do not print the names of ports, so there the endpoints have to tell.
  const endpoints = view.endpointsOf(service);
  const showsNames = pod.spec.pod?.affinity !== undefined || declared.some(({ name }) => name);
  const isAlone = service.spec.service?.ports.length === 1;
  if (showsNames ? isAlone && endpoints?.hasPorts : !endpoints || endpoints.hasPorts || !pod.isReady) return undefined;
  // A metrics port is no stand-in for the main one, nor the other way round.
  const [only] = declared.length === 1 ? declared : [];
  const isAlike = SIDE_PORT.test(only?.name ?? "") === SIDE_PORT.test(`${offered.name} ${target}`);
  return { meant: declared.find(({ port }) => port === offered.port) ?? (isAlike ? only : undefined) };
}

/** Where several workloads agree on a port that the Service lacks, and none uses one that it has, the Service is wrong. */
export function portThatAllCall(service: Entry, calls: Calls): number | undefined {
  const { ports = [], clusterIP, selector = {} } = service.spec.service ?? {};
  if (clusterIP === "None" || ports.length !== 1 || Object.keys(selector).length === 0) return undefined;
  const all = calls.to(service);
  const port = all[0]?.port;
  const isAgreed = all.every((call) => call.port === port) && new Set(all.map(({ pod }) => pod.family)).size > 1;
  return isAgreed && port !== ports[0]?.port ? port : undefined;
}

export function lostPort(service: Entry, calls: Calls): Mismatch | undefined {
  const port = portThatAllCall(service, calls);
  if (!port) return undefined;
  const offered = service.spec.service?.ports[0]?.port;
  const compared = `The Service offers only port ${offered}; ${quoted(callersIn(calls.to(service)))} all call port ${port}.`;
  return {
    on: service,
    cause: "service.port-mismatch",
    subject: service.name,
    details: { compared, calledPort: String(port) },
  };
}

export function portMismatch(service: Entry, view: ClusterView, calls: Calls): Mismatch | undefined {
  const { ports = [], clusterIP } = service.spec.service ?? {};
  // Clients of a headless Service choose their own port.
  if (clusterIP === "None") return undefined;
  const pods = view.podsOf(service).filter(({ spec }) => spec.pod);
  const [pod] = pods;
  if (!pod) return undefined;
  const called = new Set(calls.to(service).map(({ port }) => port));
  const judged = ports.map((offered, index) => {
    const isCalled = called.has(offered.port);
    const missIn = (one: Entry): Miss => missOf({ service, offered, pod: one, isCalled, view });
    const hasTwin = ports.some((other) => other !== offered && other.port === offered.port);
    const isSide = SIDE_PORT.test(offered.name ?? "") && !isCalled;
    return { offered, index, isCalled, isSide, miss: !hasTwin && pods.every(missIn) ? missIn(pod) : undefined };
  });
  const main = judged.filter(({ isSide }) => !isSide);
  const broken = main.every(({ miss }) => miss) ? main[0] : main.find(({ miss, isCalled }) => miss && isCalled);
  if (!broken) return undefined;

  const { offered, index, miss } = broken;
  const declared = portsOf(pod).map(({ port, protocol, name }) => `${port}/${protocol}${name ? ` (${name})` : ""}`);
  const has = declared.length > 0 ? `declare ${quoted(declared)}` : "declare no port";
  const lack =
    typeof offered.target === "string" && miss?.meant?.name !== offered.target ? ", and none of that name" : "";
  return {
    on: service,
    cause: "service.port-mismatch",
    subject: service.name,
    details: {
      compared: `The Service sends port ${offered.port} to \`${offered.target}/${offered.protocol}\`; its pods ${has}${declared.length > 0 ? lack : ""}.`,
      portIndex: String(index),
      targetPort: miss?.meant?.port.toString(),
      protocol: miss?.meant?.protocol,
    },
  };
}
