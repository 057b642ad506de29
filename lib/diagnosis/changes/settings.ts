// A pod template, cut down to what can be compared and shown.
import { hash, randomBytes } from "node:crypto";
import { type Fields, fieldsOf, isFields, listOf, nameOf } from "../../intake/fields.ts";

/** By container, then by the setting's name in plain words. The pod's own settings are under `POD`. */
export type TemplateSettings = Record<string, Record<string, string>>;

export const POD = "";
const SEALED = "#";
const MOST_CONTAINERS = 20;
const MOST_LISTED = 80;
const LONGEST = 300;

/** It never leaves the process, so nobody can test a guess against a sealed value. */
const KEY = randomBytes(32).toString("base64");

const keyed = (text: string): string => hash("sha256", KEY + text, "base64url").slice(0, 8);

/** Sealed values can be compared only where this is the same. */
export const SEAL = keyed("");

/** The same text for equal values, in whatever order their keys come. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isFields(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.sort().map((key) => `${key.length}:${key}${canonical(value[key])}`)}}`;
}

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "object" && Object.keys(value).length === 0);

/** Shows that a value has changed, and nothing else. `place` hides that two settings have the same one. */
export const sealed = (place: string, value: unknown): string | undefined =>
  isEmpty(value) ? undefined : SEALED + keyed(place + canonical(value));

export const isSealed = (value: string | undefined): boolean => value?.startsWith(SEALED) === true;

/** The same for equal settings under one seal. */
export const identify = (settings: TemplateSettings): string => keyed(canonical(settings));

export type SettingEntry = [what: string, value: string | undefined];

export const settingsFrom = (entries: SettingEntry[]): TemplateSettings[string] =>
  Object.fromEntries(
    entries.flatMap(([what, value]) => (value ? [[what.slice(0, LONGEST), value.slice(0, LONGEST)]] : [])),
  );

/** One setting for each, such as `variable DB_HOST`. Too many are sealed as one, since a part would mislead. */
export function sealedEach(place: string, noun: string, named: [name: string, value: unknown][]): SettingEntry[] {
  if (named.length > MOST_LISTED) return [[`${noun}s`, sealed(place, named)]];
  return named.map(([name, value]) => [`${noun} ${name}`, sealed(`${place}/${name}`, [value])]);
}

const byName = (items: unknown): [string, unknown][] =>
  listOf(items)
    .map(fieldsOf)
    .map((item) => [nameOf(item.name) ?? "", item]);

const PROBE_DEFAULTS = [
  ["delay", "initialDelaySeconds", 0, "s"],
  ["timeout", "timeoutSeconds", 1, "s"],
  ["period", "periodSeconds", 10, "s"],
  ["failures", "failureThreshold", 3, ""],
] as const;

function probeTarget({ httpGet, tcpSocket, grpc }: Fields): string {
  const { port, path, scheme } = fieldsOf(httpGet ?? tcpSocket ?? grpc);
  if (httpGet) return `${scheme === "HTTPS" ? "https" : "http"} :${nameOf(port)}${nameOf(path)?.split("?")[0] ?? "/"}`;
  return tcpSocket || grpc ? `${grpc ? "grpc" : "tcp"} :${nameOf(port)}` : "exec";
}

function probeSettings(place: string, type: string, probe: unknown): SettingEntry[] {
  if (!isFields(probe)) return [];
  const timing = PROBE_DEFAULTS.map(([word, field, usual, unit]) => `${word}=${nameOf(probe[field]) ?? usual}${unit}`);
  const { path, httpHeaders } = fieldsOf(probe.httpGet);
  const request = [nameOf(path)?.split("?")[1] ?? [], listOf(httpHeaders)].flat();
  return [
    [`${type} probe`, [probeTarget(probe), ...timing].join(" ")],
    [`${type} probe's command`, sealed(place + type, fieldsOf(probe.exec).command)],
    [`${type} probe's request`, sealed(place + type, request)],
  ];
}

const amounts = (resources: unknown, noun: string): SettingEntry[] =>
  Object.entries(fieldsOf(resources))
    .slice(0, MOST_CONTAINERS)
    .map(([resource, amount]) => [`${resource} ${noun}`, nameOf(amount)]);

const CONTAINER_FIELDS = Object.entries({
  command: "command",
  arguments: "args",
  "sources of variables": "envFrom",
  ports: "ports",
  mounts: "volumeMounts",
  "security context": "securityContext",
  "lifecycle hooks": "lifecycle",
  "working directory": "workingDir",
});

const POD_FIELDS = Object.entries({
  "node selector": "nodeSelector",
  affinity: "affinity",
  tolerations: "tolerations",
  "topology spread": "topologySpreadConstraints",
  "image pull secrets": "imagePullSecrets",
  "pod security context": "securityContext",
  "host network": "hostNetwork",
  "DNS config": "dnsConfig",
});

const sealedFields = (place: string, object: Fields, fields: [string, string][]): SettingEntry[] =>
  fields.map(([what, field]) => [what, sealed(`${place}/${field}`, object[field])]);

function containerSettings(place: string, container: Fields): TemplateSettings[string] {
  const { limits, requests } = fieldsOf(container.resources);
  return settingsFrom([
    ["image", nameOf(container.image)],
    ...amounts(limits, "limit"),
    ...amounts(requests, "request"),
    ...["liveness", "readiness", "startup"].flatMap((type) => probeSettings(place, type, container[`${type}Probe`])),
    ...sealedEach(place, "variable", byName(container.env)),
    ...sealedFields(place, container, CONTAINER_FIELDS),
  ]);
}

/** Charts put a checksum of their config here, so that a change to it rolls the pods. */
const CONFIG_CHECKSUM = /checksum/i;

/** Nothing for a template with no containers. `workload` is any text that tells it from other workloads. */
export function settingsOf(template: unknown, workload: string): TemplateSettings | undefined {
  const { metadata, spec } = fieldsOf(template);
  const pod = fieldsOf(spec);
  const containers = byName([...listOf(pod.containers), ...listOf(pod.initContainers)]).slice(0, MOST_CONTAINERS);
  if (containers.length === 0) return undefined;
  const checksums = Object.entries(fieldsOf(fieldsOf(metadata).annotations)).filter(([key]) =>
    CONFIG_CHECKSUM.test(key),
  );
  const own = settingsFrom([
    ["service account", nameOf(pod.serviceAccountName)],
    ["priority class", nameOf(pod.priorityClassName)],
    ["runtime class", nameOf(pod.runtimeClassName)],
    ...sealedEach(workload, "volume", byName(pod.volumes)),
    ...sealedEach(workload, "annotation", checksums),
    ...sealedFields(workload, pod, POD_FIELDS),
  ]);
  return Object.fromEntries([
    [POD, own],
    ...containers.map(([name, container]) => [
      name || "?",
      containerSettings(`${workload}/${name}`, fieldsOf(container)),
    ]),
  ]);
}
