import * as z from "zod";
import { count, flag, list, optional, scalar, section, text } from "../../../intake/objects/fields.ts";
import type { SpecReader } from "../../../intake/objects/kinds.ts";
import type { ContainerSpec, Probe, ProbeType, Spec, Toleration } from "../../../intake/spec.ts";
import { fieldOf } from "../../../intake/text/shapes.ts";
import { type NamedValue, readSettings } from "./settings.ts";
import { linesUnder, pairsUnder, portOf, requirements, stringMap } from "./shared.ts";

const PROBE_TYPES: ProbeType[] = ["liveness", "readiness", "startup"];
/** Istio points every probe at its own agent, under this path. */
const THROUGH_PROXY = /^\/app-health\//;

const endpoint = optional(z.object({ port: scalar, host: text, path: text, scheme: text }));

const probe = optional(
  z.object({
    httpGet: endpoint,
    tcpSocket: endpoint,
    grpc: endpoint,
    initialDelaySeconds: count,
    periodSeconds: count,
    timeoutSeconds: count,
    failureThreshold: count,
  }),
);

function probeOf(type: ProbeType, raw: NonNullable<z.output<typeof probe>>): Probe {
  const { httpGet, tcpSocket, grpc } = raw;
  const asked = httpGet ?? tcpSocket ?? grpc;
  const web = httpGet?.scheme === "HTTPS" ? "https" : "http";
  return {
    type,
    handler: (httpGet && web) ?? (tcpSocket && "tcp") ?? (grpc ? "grpc" : "exec"),
    port: asked && !asked.host && !THROUGH_PROXY.test(asked.path ?? "") ? portOf(asked.port) : undefined,
    delay: raw.initialDelaySeconds ?? 0,
    period: raw.periodSeconds ?? 10,
    timeout: raw.timeoutSeconds ?? 1,
    failures: raw.failureThreshold ?? 3,
  };
}

const container = z.object({
  name: scalar,
  restartPolicy: text,
  command: list(scalar),
  args: list(scalar),
  env: list(z.object({ name: scalar, value: text })),
  ports: list(z.object({ containerPort: z.number(), protocol: text, name: text })),
  livenessProbe: probe,
  readinessProbe: probe,
  startupProbe: probe,
});

function containerOf(raw: z.output<typeof container>, init: boolean): ContainerSpec {
  const variables = raw.env.filter(({ value }) => value).map(({ name, value = "" }): NamedValue => [name, value]);
  return {
    name: raw.name,
    init: init && raw.restartPolicy !== "Always",
    ports: raw.ports.map(({ containerPort: port, protocol = "TCP", name }) => ({ port, protocol, name })),
    probes: PROBE_TYPES.flatMap((type) => {
      const found = raw[`${type}Probe`];
      return found ? [probeOf(type, found)] : [];
    }),
    ...readSettings(variables, [...raw.command, ...raw.args]),
  };
}

const nodeTerm = z
  .object({ matchExpressions: requirements, matchFields: requirements })
  .transform(({ matchExpressions, matchFields }) => [...matchExpressions, ...matchFields]);

const schema = z
  .object({
    metadata: section({ labels: stringMap }),
    spec: section({
      initContainers: list(container),
      containers: list(container),
      nodeSelector: stringMap,
      affinity: section({
        nodeAffinity: section({
          requiredDuringSchedulingIgnoredDuringExecution: section({ nodeSelectorTerms: list(nodeTerm) }),
        }),
      }),
      tolerations: list(z.object({ key: text, operator: text, value: text, effect: text })),
      schedulerName: text,
      hostNetwork: flag,
      dnsPolicy: text,
      dnsConfig: section({ searches: list(scalar) }),
      hostAliases: list(z.unknown()),
    }),
  })
  .transform(({ metadata, spec }): Spec => {
    const { dnsPolicy = "ClusterFirst" } = spec;
    const asksCluster = dnsPolicy === "ClusterFirstWithHostNet" || (dnsPolicy === "ClusterFirst" && !spec.hostNetwork);
    // Otherwise a short name need not be a Service's.
    const namesServices = asksCluster && spec.dnsConfig.searches.length + spec.hostAliases.length === 0;
    const containers = [
      ...spec.initContainers.map((raw) => containerOf(raw, true)),
      ...spec.containers.map((raw) => containerOf(raw, false)),
    ];
    return {
      labels: metadata.labels,
      pod: {
        containers: namesServices ? containers : containers.map((one) => ({ ...one, addresses: [] })),
        nodeSelector: spec.nodeSelector,
        affinity: spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms,
        tolerations: spec.tolerations.map(({ operator, ...taint }) => ({ ...taint, anyValue: operator === "Exists" })),
        scheduler: spec.schedulerName,
      },
    };
  });

const DESCRIBED_PROBE =
  /^(Liveness|Readiness|Startup): (http-get|tcp-socket|grpc|exec) (.*?) ?delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=\d+ #failure=(\d+)$/;
const PROBED = /^(?:(https?):\/\/|<pod>)?:([\w-]+)(\S*)/;
const DESCRIBED_PORT = /(\d+)\/(TCP|UDP|SCTP)(?: \(([\w-]+)\))?/g;
const DESCRIBED_TOLERATION = /^([^\s=:]*)(?:=([^\s:]*))?(?::(\w+))?(?: for \d+s)?$/;
const AFTER_CONTAINERS = /^(?:Conditions|Volumes|Readiness Gates|QoS Class|Ephemeral Containers):/;

function describedProbe(line: string): Probe[] {
  const [, type, kind, asked = "", ...numbers] = DESCRIBED_PROBE.exec(line) ?? [];
  if (!type) return [];
  const [delay = 0, timeout = 1, period = 10, failures = 3] = numbers.map(Number);
  const [, scheme, port, path = ""] = PROBED.exec(asked) ?? [];
  const web = scheme === "https" ? "https" : "http";
  const handler = kind === "http-get" ? web : kind === "tcp-socket" ? "tcp" : kind === "grpc" ? "grpc" : "exec";
  const own = port && !THROUGH_PROXY.test(path) ? portOf(port) : undefined;
  return [{ type: type.toLowerCase() as ProbeType, handler, port: own, delay, timeout, period, failures }];
}

function describedContainer(name: string, init: boolean, lines: string[]): ContainerSpec {
  const ports = lines.find((line) => /^Ports?: /.test(line)) ?? "";
  const from = lines.indexOf("Environment:");
  const to = lines.findIndex((line) => line.startsWith("Mounts:"));
  const variables = (from < 0 ? [] : lines.slice(from + 1, to < 0 ? undefined : to)).flatMap((line): NamedValue[] => {
    const [, variable, value] = /^([\w.-]+): ([^<(].*)$/.exec(line) ?? [];
    return variable && value ? [[variable, value]] : [];
  });
  const probes = lines.flatMap(describedProbe);
  return {
    name,
    // Only a sidecar may have probes.
    init: init && probes.length === 0,
    ports: [...ports.matchAll(DESCRIBED_PORT)].map(([, port, protocol = "TCP", name]) => ({
      port: Number(port),
      protocol,
      name,
    })),
    probes,
    ...readSettings(variables, [...(linesUnder(lines, "Command") ?? []), ...(linesUnder(lines, "Args") ?? [])]),
  };
}

function describedContainers(fields: string[]): ContainerSpec[] {
  const groups: [name: string, init: boolean, lines: string[]][] = [];
  let init = false;
  for (const [index, line] of fields.entries()) {
    if (groups.length > 0 && AFTER_CONTAINERS.test(line)) break;
    if (line === "Init Containers:" || line === "Containers:") init = line !== "Containers:";
    else if (/^[a-z0-9-]+:$/.test(line) && /^(?:Container ID|Image)$/.test(fieldOf(fields[index + 1])[0])) {
      groups.push([line.slice(0, -1), init, []]);
    } else groups.at(-1)?.[2].push(line);
  }
  return groups.map((group) => describedContainer(...group));
}

function describedToleration(line: string): Toleration[] {
  const found = DESCRIBED_TOLERATION.exec(line.replace(/ ?op=Exists/, ""));
  return found
    ? [{ key: found[1] || undefined, value: found[2], effect: found[3], anyValue: /op=Exists/.test(line) }]
    : [];
}

/** A description that was cut before its last field may lack any container, port or toleration. */
function described(fields: string[]): Spec {
  const tolerations = linesUnder(fields, "Tolerations")?.flatMap(describedToleration);
  const nodeSelector = pairsUnder(fields, "Node-Selectors") ?? {};
  return {
    labels: pairsUnder(fields, "Labels"),
    pod: tolerations && { containers: describedContainers(fields), nodeSelector, tolerations },
  };
}

export const podSpec: SpecReader = { schema, described };
