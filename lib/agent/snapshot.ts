import { setMaxListeners } from "node:events";
import pMap from "p-map";
import { minutes, seconds } from "../core/time.ts";
import { KINDS_WITH_SPECS } from "../diagnosis/kinds/index.ts";
import { type Fields, fieldsOf, textOf } from "../intake/fields.ts";
import { eventOf } from "../intake/formats/event.ts";
import { compiling } from "../intake/objects/compiling.ts";
import { keptState } from "../intake/objects/index.ts";
import type { Reading } from "../intake/reading.ts";
import { type CustomKind, customKinds, customVersions, isWorthReading, MOST_OBJECTS } from "./custom/kinds.ts";
import { hasStatus, reasonOf } from "./http.ts";
import { CLUSTER_SCOPED, resourceName, WATCHED_KINDS, type WatchedKind } from "./kinds.ts";
import { type Api, connect } from "./kube/api.ts";
import { discovery } from "./kube/discovery.ts";
import type { Access } from "./kube/kubeconfig.ts";
import { listAll } from "./kube/list-watch.ts";
import { attachAllLogs } from "./log-tails.ts";

export interface Snapshot extends Reading {
  /** The kinds that could not be listed, and why. */
  missed: { resource: string; reason: string }[];
}

async function listCluster(api: Api, cluster: string, namespace: string | undefined): Promise<Snapshot> {
  await api.json("/version", {}, seconds(10));
  const discover = discovery(api, minutes(10));
  const snapshot: Snapshot = { observations: [], rejected: [], missed: [] };
  const kinds = compiling(KINDS_WITH_SPECS);
  let listed = 0;
  const whole = new Set<string>();

  function take(raw: Fields): void {
    const now = api.now();
    try {
      const found = raw.kind === "Event" ? eventOf(raw, { cluster, now }) : keptState(raw, { cluster, at: now }, kinds);
      if (found) snapshot.observations.push({ ...found, cluster });
    } catch (error) {
      const source = `${cluster}: ${raw.kind} ${textOf(fieldsOf(raw.metadata).name)}`;
      snapshot.rejected.push({ source, reason: reasonOf(error) });
    }
  }

  async function list(wanted: WatchedKind): Promise<void> {
    try {
      const kind = await discover(wanted);
      if (!kind) return;
      await listAll(api, kind, take).catch(async (error: unknown) => {
        if (!hasStatus(error, 403) || !namespace || CLUSTER_SCOPED.has(kind.kind)) throw error;
        await listAll(api, kind, take, namespace);
        snapshot.missed.push({ resource: resourceName(kind), reason: `forbidden outside the namespace ${namespace}` });
      });
      listed++;
      whole.add(kind.kind);
    } catch (error) {
      miss(resourceName(wanted), error);
    }
  }

  function miss(resource: string, error: unknown): void {
    const reason = hasStatus(error, 403) ? "forbidden" : reasonOf(error);
    const isNoted = snapshot.missed.some((one) => one.resource === resource && one.reason === reason);
    if (!hasStatus(error, 404) && !isNoted) snapshot.missed.push({ resource, reason });
  }

  async function listCustom(kind: CustomKind, only?: string): Promise<void> {
    let count = 0;
    function takeSome(raw: Fields): void {
      if (++count > MOST_OBJECTS) throw new Error(`only the first ${MOST_OBJECTS} objects are read`);
      take(raw);
    }
    try {
      if (await isWorthReading(api, kind, only)) await listAll(api, kind, takeSome, only);
    } catch (error) {
      if (!hasStatus(error, 403)) return miss(resourceName(kind), error);
      if (kind.hasStatus) miss(`*.${kind.group}`, error);
      if (namespace && kind.namespaced && !only) await listCustom(kind, namespace);
    }
  }

  async function listAllCustom(): Promise<void> {
    const kinds = await customKinds(api, await customVersions(api), (group, error) => miss(`*.${group}`, error));
    await pMap(kinds, (kind) => listCustom(kind), { concurrency: 6 });
  }

  // Events first: a state is evidence only against a failure that is older.
  const isEvent = ({ kind }: WatchedKind): boolean => kind === "Event";
  await pMap(WATCHED_KINDS.filter(isEvent), list);
  await pMap(
    WATCHED_KINDS.filter((kind) => !isEvent(kind)),
    list,
    { concurrency: 6 },
  );
  await listAllCustom().catch((error: unknown) => miss("custom resources", error));
  const states = snapshot.observations.filter((observation) => observation.type === "state");
  for (const state of states) if (state.spec && whole.has(state.object.kind)) state.listed = true;
  const unread = await attachAllLogs(api, states);
  if (unread) snapshot.missed.push({ resource: "pods/log", reason: unread });
  if (listed > 0) return snapshot;
  const reason = snapshot.missed[0]?.reason ?? "not an API server";
  const advice = reason === "forbidden" && !namespace ? "; if you may read one namespace, set it in the context" : "";
  throw new Error(`nothing could be listed: ${reason}${advice}`);
}

/** A cluster's Events and states as they are now. Throws if none can be had. */
export async function takeSnapshot(access: Access, cluster: string): Promise<Snapshot> {
  const done = new AbortController();
  setMaxListeners(0, done.signal);
  try {
    return await listCluster(await connect(access, done.signal), cluster, access.namespace);
  } finally {
    done.abort();
  }
}
