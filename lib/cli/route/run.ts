import { fits } from "../../config/globs.ts";
import { clusterLabels } from "../../config/labels.ts";
import { didYouMean } from "../../config/nearest.ts";
import { withoutPodName } from "../../config/pod-names.ts";
import { InputError } from "../../core/input-error.ts";
import type { Severity } from "../../core/severity.ts";
import { memoryTable } from "../../core/table/memory.ts";
import type { Table } from "../../core/table/table.ts";
import { ANY_ALERT, knownAlert } from "../../diagnosis/alerts/known.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { mayRunAsService, sharedThingAt } from "../../diagnosis/causes/shared-things.ts";
import type { MatchFacts } from "../../diagnosis/match/match.ts";
import { namespaceRows } from "../../diagnosis/namespace-rows.ts";
import { type Replicas, UNNAMED_CLUSTER } from "../../intake/observation.ts";
import { doubtsAbout } from "../../notify/coverage.ts";
import { listSilences } from "../../notify/silences.ts";
import { loadConfig } from "../../runtime/config/load.ts";
import type { Config } from "../../runtime/config/schema.ts";
import { instantOf } from "../shared/instant.ts";
import type { StackOptions } from "../shared/options.ts";
import { printJson, printLines } from "../shared/terminal.ts";
import { routeJson } from "./answer.ts";
import { routeLines } from "./print.ts";
import type { Supposed } from "./problem.ts";

export interface RouteOptions extends StackOptions {
  cause: string;
  workload?: string;
  cluster?: string;
  severity?: Severity;
  ready?: Replicas;
  clusters?: number;
  objects?: number;
  service?: string;
  serviceLabel?: Record<string, string>;
  alert?: string;
  namespaceLabel?: Record<string, string>;
  at?: string;
  config?: string;
}

const namesStack = ({ stage, region, local }: RouteOptions): boolean => Boolean(stage ?? region ?? local);

/** It needs no stack, but a stack that is named also knows namespaces' labels, and silences beyond the config's. */
async function sourceOf(options: RouteOptions): Promise<{ config: Config; table: Table }> {
  if (namesStack(options)) return (await import("../shared/connect.ts")).connect(options);
  return { config: await loadConfig(options.config), table: memoryTable() };
}

/** Without a stack, the only clusters known are those that the config names. */
async function clusterDoubts(options: RouteOptions, config: Config, table: Table): Promise<string[]> {
  const { cluster } = options;
  const entries = config.clusters.map(({ name }) => name);
  if (cluster === undefined) {
    const matter = config.routes.some(({ match }) => match.cluster ?? match.clusterLabels);
    return matter ? ["The routes depend on the cluster. Name one with --cluster."] : [];
  }
  if (namesStack(options)) return doubtsAbout({ config, table, now: Date.now }, { cluster }, []);
  if (entries.length === 0 || entries.some((name) => fits(name, cluster))) return [];
  const guess = didYouMean(cluster, entries.flat()) || ".";
  return [`No entry of the config's clusters fits "${cluster}", so it has no labels${guess}`];
}

function alertFacts(name: string, cause: string): Pick<MatchFacts, "alerts" | "ownAlerts"> {
  const known = knownAlert(name);
  const isOwn =
    cause === ANY_ALERT || known.cause === cause || !["other", "measure", "workload-down"].includes(known.role);
  return { alerts: [name], ownAlerts: isOwn ? [name] : [] };
}

async function sharedPart(
  { cause, service: given, serviceLabel }: RouteOptions,
  table: Table,
  facts: Supposed["facts"],
): Promise<Pick<Supposed, "thing" | "labelsByNamespace">> {
  if (given === undefined) return { thing: sharedThingAt(cause), labelsByNamespace: {} };
  if (!mayRunAsService(cause))
    throw new InputError(`--service is for a webhook or a registry, which ${cause} is not about`);
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(given) ?? [];
  if (!namespace || !name) throw new InputError(`--service "${given}" is not NAMESPACE/NAME`);
  const known = await namespaceRows(table, facts.cluster).get(namespace);
  const labels = { ...known?.labels, ...(namespace === facts.namespace && facts.namespaceLabels), ...serviceLabel };
  return { thing: sharedThingAt(cause, { namespace, name }), labelsByNamespace: { [namespace]: labels } };
}

export async function run(options: RouteOptions): Promise<void> {
  const { cluster = UNNAMED_CLUSTER } = options;
  const workload = options.workload?.includes("/") ? withoutPodName(options.workload) : options.workload;
  if (workload !== undefined && !/^[^/]+(?:\/[^/]+)?$/.test(workload)) {
    throw new InputError(`"${workload}" is neither NAMESPACE nor NAMESPACE/WORKLOAD`);
  }
  const now = options.at === undefined ? Date.now() : instantOf("--at", options.at);
  const { config, table } = await sourceOf(options);
  const { causes } = createCatalogue(config);
  const cause = causes.find(({ id }) => id === options.cause);
  const ids = causes.map(({ id }) => id);
  if (!cause) throw new InputError(`there is no cause "${options.cause}"${didYouMean(options.cause, ids)}`);
  if (cause.id === "noise") throw new InputError("noise is never reported, so it goes nowhere");

  const [namespace, name] = workload?.split("/") ?? [];
  const known = namespace ? await namespaceRows(table, cluster).get(namespace) : undefined;
  const labels = clusterLabels(config, cluster);
  const facts = {
    cause: cause.id,
    ...(options.alert && alertFacts(options.alert, cause.id)),
    cluster,
    namespace,
    workload: name && workload,
    clusterLabels: labels,
    namespaceLabels: { ...known?.labels, ...options.namespaceLabel },
  };
  const { severity, ready: replicas, clusters = 1, objects = clusters } = options;
  const shared = await sharedPart(options, table, facts);
  const supposed = { cause, facts, severity, replicas, reach: { clusters, objects }, ...shared };
  const route = routeJson(config, supposed, await listSilences({ table, config, now: () => now }), now);
  const notes = await clusterDoubts(options, config, table);
  if (mayRunAsService(cause.id) && !options.service)
    notes.push("If it runs in the cluster, it goes to the owner of its namespace. Name its Service with --service.");
  if (workload !== options.workload) notes.push(`"${options.workload}" was taken as its workload, ${workload}.`);
  await (options.json ? printJson({ ...route, notes }) : printLines(routeLines(route, notes)));
}
