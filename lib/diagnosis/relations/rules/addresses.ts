// A setting that names a Service or a port that does not exist. Charts leave the addresses of optional parts in place,
// so a name that leads nowhere counts only if the program crashes on it, or it was plainly meant for something else.
import type { Calls, ServiceCall } from "../calls.ts";
import { isMisspelling, letters, quoted, resembles, stemsOf } from "../compare.ts";
import { type Entry, START_UP } from "../entry.ts";
import { type ClusterView, indexBy, type Mismatch, remembered } from "../view.ts";
import { portsOf, portThatAllCall } from "./ports.ts";

const MOST_TRIED = 100;
const ADDRESS_WORD = /(?:host(?:name)?|addr(?:ess)?|ur[il]|endpoint)$/;

export const offeredBy = (service: Entry): number[] => service.spec.service?.ports.map(({ port }) => port) ?? [];

/** What a setting is about: `cart` for `CART_ADDR`. */
export const subjectOf = (setting = ""): string => letters(setting).replace(ADDRESS_WORD, "");

export function mismatch(
  call: Omit<ServiceCall, "name">,
  found: string,
  meant?: { host: string; port?: number },
): Mismatch {
  const { pod, container, setting, host, port, holds } = call;
  const address = port ? `${host}:${port}` : host;
  const says = setting ? `${quoted([setting])} names` : "The container crashes calling";
  const whole = meant?.port ? `${meant.host}:${meant.port}` : undefined;
  const value = holds === "host:port" ? whole : holds === "host" && meant?.host !== host ? meant?.host : undefined;
  return {
    on: pod,
    container,
    cause: "service.address-unknown",
    subject: address,
    details: { compared: `${says} ${quoted([address])}; ${found}.`, setting, value, serviceNamespace: call.namespace },
  };
}

type NamedBySetting = (call: { pod: Entry; setting?: string }) => Entry[];

/** The Services beside a pod that have a setting's subject as their name, or as a word of it. */
export function namedBySettingIn(view: ClusterView): NamedBySetting {
  const withWord = indexBy(view.all("Service"), ({ namespace, name }) =>
    [...new Set([letters(name), ...name.split("-")])].map((word) => `${namespace} ${word}`),
  );
  return ({ pod, setting }) => withWord(`${pod.namespace} ${subjectOf(setting)}`).slice(0, MOST_TRIED);
}

function wrongPort(
  call: ServiceCall,
  service: Entry,
  view: ClusterView,
  namedBySetting: NamedBySetting,
): Mismatch | undefined {
  const { type, clusterIP, ports = [] } = service.spec.service ?? {};
  const offered = offeredBy(service);
  const takesAnyPort = type === "ExternalName" || clusterIP === "None" || offered.length === 0;
  if (!call.port || takesAnyPort || offered.includes(call.port)) return undefined;
  if (!call.lastWords && view.servicesOf(call.pod).includes(service)) return undefined;
  const offers = `Service ${quoted([service.name])} offers only ${quoted(offered)}`;
  // The port may be right, and the name another Service's.
  const named = namedBySetting(call).find((other) => offeredBy(other).includes(call.port ?? 0));
  if (named)
    return mismatch(call, `${offers}, but there is ${quoted([named.name])}`, { host: named.name, port: call.port });
  const port =
    ports.find(({ target }) => target === call.port)?.port ?? (offered.length === 1 ? offered[0] : undefined);
  return mismatch(call, offers, { host: call.host, port });
}

/** `refusedByQuota` are the workloads whose lack of a Service has a better explanation. */
export function* addressMismatches(view: ClusterView, calls: Calls, refusedByQuota: Set<string>): Generator<Mismatch> {
  const servicesWith = indexBy(view.all("Service"), (service) =>
    [letters(service.name), ...offeredBy(service)].map((key) => `${service.namespace} ${key}`),
  );
  const podsNamed = indexBy(view.all("Pod"), ({ isLive, family }) => (isLive ? [family] : []));
  const hasEndpoints = indexBy(["Endpoints", "EndpointSlice"].flatMap(view.all), ({ namespace, name, spec }) => [
    `${namespace}/${spec.endpoints?.service || name}`,
  ]);

  const alike = remembered((key: string): Entry[] => {
    const [namespace, name = "", port, setting = ""] = key.split(" ");
    const subject = subjectOf(setting);
    // `API_DOCS_URL` is meant to name `api-docs`, and not `api`.
    const isAsMeant = (other: string): boolean =>
      name.startsWith(`${other}-`) && subject.includes(letters(name.slice(other.length)));
    function isMeant(service: Entry): boolean {
      if (!port) return isMisspelling(name, service.name);
      const isNamedBySetting = letters(service.name) === subject;
      if (!offeredBy(service).includes(Number(port))) return isNamedBySetting && resembles(name, service.name);
      if (isNamedBySetting || resembles(name, service.name)) return true;
      // `REDIS_ADDR` leads nowhere, while nothing calls `redis-cart` on that very port.
      return service.name.split("-").includes(subject) && calls.to(service).length === 0;
    }
    return [...stemsOf(name).map(letters), subject, port]
      .flatMap((word) => servicesWith(`${namespace} ${word}`).slice(0, MOST_TRIED))
      .filter((service) => !isAsMeant(service.name) && isMeant(service));
  });

  /** With no port to go by, a misspelt host counts while its pod is held up. */
  function misspelt({ pod, namespace, name, port, setting = "" }: ServiceCall): Entry[] {
    const isHeldUp = !pod.isReady && view.now - (pod.readyChangedAt ?? pod.createdAt ?? view.now) >= START_UP;
    if (port || !isHeldUp || !ADDRESS_WORD.test(letters(setting))) return [];
    const services = view.inNamespace("Service", namespace).slice(0, MOST_TRIED);
    return services.filter((service) => isMisspelling(name, service.name));
  }

  function wrongName(call: ServiceCall): Mismatch | undefined {
    const { pod, namespace, name, port, setting, lastWords } = call;
    const key = `${namespace}/${name}`;
    if (!view.isListed("Service", namespace) || hasEndpoints(key).length > 0 || refusedByQuota.has(key))
      return undefined;
    const isSure = view.isSurelyWhole("Service", namespace) || lastWords?.cause === "container.name-unresolved";
    const absent = isSure
      ? `namespace ${quoted([namespace])} has no such Service`
      : `no such Service is among those given for namespace ${quoted([namespace])}`;
    // Its workload is there, so its Service may only have been left out.
    if (!isSure && podsNamed(key).length > 0) return undefined;
    // A pod that calls the similar Service too knows the two apart.
    const isCalled = (service: Entry): boolean =>
      calls.from(pod).some((other) => other.service === service) || view.servicesOf(pod).includes(service);
    const beside = view.get("Service", pod.namespace, name);
    const meant = [
      ...(beside ? [beside] : []),
      ...alike([namespace, name, port, setting].join(" ")),
      ...misspelt(call),
    ].find(
      // A Service that comes without its pods was probably picked by name, and others were left out.
      (service) => !isCalled(service) && (isSure || view.podsOf(service).length > 0),
    );
    if (meant) {
      const host = meant.namespace === pod.namespace ? meant.name : `${meant.name}.${meant.namespace}`;
      const offered = offeredBy(meant);
      const meantPort = port && !offered.includes(port) ? (offered.length === 1 ? offered[0] : undefined) : port;
      const found = mismatch(call, `${absent}, but there is ${quoted([host])}`, { host, port: meantPort });
      return isSure ? found : { ...found, details: { ...found.details, presumed: "true" } };
    }
    if (!isSure) return undefined;
    const [unserved] = podsNamed(key);
    const lacksService = unserved && unserved.family !== pod.family && view.servicesOf(unserved).length === 0;
    if (lacksService && portsOf(unserved).length > 0)
      return mismatch(call, `${absent}, though a workload of that name runs there`);
    return lastWords && setting ? mismatch(call, absent) : undefined;
  }

  const namedBySetting = namedBySettingIn(view);
  const lostPortOf = remembered((service: Entry) => portThatAllCall(service, calls));
  for (const call of calls.all()) {
    const { service } = call;
    const found = service ? wrongPort(call, service, view, namedBySetting) : wrongName(call);
    if (found && service && lostPortOf(service)) continue;
    if (found) yield found;
  }
}
