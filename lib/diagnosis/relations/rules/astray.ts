// A setting that is named for a Service, and points somewhere else. That may well be meant, as with a proxy in the pod
// or a database outside, so it counts only where the container fails.
import type { AddressSetting, ContainerSpec } from "../../../intake/spec.ts";
import { CANNOT_REACH, type Calls, isLoopback } from "../calls.ts";
import { quoted } from "../compare.ts";
import { type ContainerRun, type Entry, START_UP } from "../entry.ts";
import type { ClusterView, Mismatch } from "../view.ts";
import { mismatch, namedBySettingIn, offeredBy } from "./addresses.ts";
import { numberOf } from "./ports.ts";

const FEWEST_RESTARTS = 3;
/** A program works without these, and their defaults often name localhost. */
const TELEMETRY = /otel|otlp|jaeger|zipkin|statsd|trac(?:e|ing)|metric|telemetry|collector|sentry|apm|log/i;

/** A container that declares no port may listen on any. */
const mayBeServed = (port: number | undefined, caller: ContainerSpec, containers: ContainerSpec[]): boolean =>
  containers.some((one) => {
    const { ports, probes, listensOn, mentions, init } = one;
    const known = [...ports.map((own) => own.port), ...probes.map((probe) => numberOf(probe.port, ports)), listensOn];
    if (init || port === undefined) return !init && one !== caller;
    return known.includes(port) || (one !== caller && (ports.length === 0 || mentions.includes(port)));
  });

function crashesOn({ host, port }: AddressSetting, { lastWords }: ContainerRun): boolean {
  if (!lastWords || !CANNOT_REACH.test(lastWords.cause)) return false;
  const said = lastWords.details;
  // An address of `::1` is read as its port alone.
  const isSameHost = isLoopback(host) ? isLoopback(said.host ?? (said.port ? "localhost" : "")) : said.host === host;
  return isSameHost && (!port || !said.port || Number(said.port) === port);
}

/** `explained` are the pods whose failure another comparison accounts for. */
export function* astrayMismatches(view: ClusterView, calls: Calls, explained: Set<Entry>): Generator<Mismatch> {
  const failing = view.all("Pod").filter((pod) => pod.isLive && !pod.isReady && !explained.has(pod));
  if (failing.length === 0) return;
  const namedBySetting = namedBySettingIn(view);

  function failsUnexplained({ ready, lastWords, restarts, last, runningSince = view.now }: ContainerRun): boolean {
    if (ready || lastWords) return false;
    return last ? restarts >= FEWEST_RESTARTS && last.reason === "Error" : view.now - runningSince >= START_UP;
  }

  for (const pod of failing) {
    const containers = pod.spec.pod?.containers ?? [];
    const made = calls.from(pod);
    for (const container of containers) {
      const run = pod.runs.find(({ name }) => name === container.name);
      for (const address of run ? container.addresses : []) {
        const { setting, host, port } = address;
        const call = made.find((one) => one.setting === setting && one.host === host);
        if (!run || call?.service || (isLoopback(host) && mayBeServed(port, container, containers))) continue;
        const leadsNowhere = isLoopback(host) || (call && view.isSurelyWhole("Service", call.namespace));
        const isSuspect = leadsNowhere && !TELEMETRY.test(setting) && failsUnexplained(run);
        if (!isSuspect && !crashesOn(address, run)) continue;
        const [meant, ...others] = namedBySetting({ pod, setting }).filter(
          (service) =>
            (!port || call || offeredBy(service).includes(port)) &&
            !view.servicesOf(pod).includes(service) &&
            !made.some((one) => one.service === service),
        );
        if (!meant || others.length > 0) continue;
        const offered = offeredBy(meant);
        const meantPort = port && (offered.includes(port) ? port : offered.length === 1 ? offered[0] : undefined);
        const found = mismatch(
          { ...address, pod, container: { name: run.name, init: run.init }, namespace: pod.namespace },
          `${isLoopback(host) ? "that is the pod itself, and " : ""}Service ${quoted([meant.name])} offers ${quoted(offered)}`,
          { host: meant.name, port: meantPort },
        );
        yield { ...found, details: { ...found.details, astray: "true" } };
      }
    }
  }
}
