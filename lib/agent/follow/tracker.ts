import type { ObjectRef } from "../../core/names/objects.ts";
import { once } from "../../core/once.ts";
import type { Catalogue } from "../../diagnosis/causes/catalogue.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import { KINDS_WITH_SPECS } from "../../diagnosis/kinds/index.ts";
import { type Fields, fieldsOf, textOf } from "../../intake/fields.ts";
import { eventOf } from "../../intake/formats/event.ts";
import { compiling } from "../../intake/objects/compiling.ts";
import { keptState } from "../../intake/objects/index.ts";
import { groupOf } from "../../intake/objects/kinds.ts";
import type { EventObservation } from "../../intake/observation.ts";
import { CLUSTER_SCOPED, WATCHED_KINDS } from "../kinds.ts";
import type { Receiver } from "../kube/feed.ts";
import type { Pacing } from "../pacing.ts";
import { redactEvent, redactState } from "../redact.ts";
import { eventFilter } from "./events.ts";
import { createFollowing } from "./following.ts";
import { relativesAmong } from "./interest.ts";
import { createInventory, stateAt } from "./inventory.ts";
import { createRelated, type Related } from "./related.ts";
import { createResources, type Resources } from "./resources.ts";
import { createRevisionLog } from "./revisions.ts";
import { type DueState, noteState, review, type StatePorts } from "./states.ts";

export interface TrackerPorts {
  cluster: string;
  catalogue: Catalogue;
  pacing: Pacing;
  now(): number;
  currentAt(kind: string): number | undefined;
  /** Whether the objects of a custom resource that has no module are up to date. */
  isCurrent?(resource: string): boolean;
  /** `first` is false for a repeat, which can wait. */
  passEvent(event: EventObservation, first: boolean): void;
}

/** Sees all that happens in a cluster, and picks out what the cloud needs. `take` throws for a malformed object. */
export interface Tracker extends Receiver, Pick<Resources, "receiverFor">, Pick<Related, "takeLastWords"> {
  /** The states to send now, at most so many. The rest stay due. */
  release(most: number): DueState[];
  /** The time of the oldest change that has not been released. */
  heldSince(): number;
  counts(): { objects: number; followed: number };
}

/** Other projects reuse the names of kinds, and some reporters give a namespace to what has none. */
function isListable({ kind, namespace }: ObjectRef, apiVersion: string | undefined): boolean {
  const group = groupOf(apiVersion);
  const watched = WATCHED_KINDS.some((known) => known.kind === kind && known.group === (group ?? known.group));
  return watched && kind !== "Event" && CLUSTER_SCOPED.has(kind) === (namespace === undefined);
}

export function createTracker(given: TrackerPorts): Tracker {
  const { cluster, catalogue, pacing, now, passEvent } = given;
  const kinds = compiling(KINDS_WITH_SPECS);
  const inventory = createInventory();
  const following = createFollowing(pacing.tick * 2);
  const ports: StatePorts = { cluster, catalogue, inventory, following, grace: pacing.grace, currentAt };
  const related = createRelated(ports, pacing.compare);
  const revisions = createRevisionLog(cluster);
  const resources = createResources(ports, now, given.isCurrent ?? (() => false), revisions);
  const listed = new Set<string>();
  const unseen = new Map<string, Set<string>>();

  const events = eventFilter(ports, (event, first) => {
    const summary = inventory.get(objectId(event.object));
    const pod = summary?.kind === "Pod" ? stateAt(summary, 0) : undefined;
    const known = pod && { owner: pod.owner, labels: pod.labels };
    passEvent(redactEvent({ ...event, ...known }), first);
  });

  function currentAt(kind: string, id?: string): number | undefined {
    if (!id || !resources.has(id)) return given.currentAt(kind);
    return resources.isCurrent(id) ? now() : undefined;
  }

  function takeEvent(raw: Fields): void {
    // An Event can name a cluster, but whoever wrote it does not get to choose.
    const event = { ...eventOf(raw, { cluster, now: now() }), cluster };
    const listable = isListable(event.object, textOf(fieldsOf(raw.involvedObject).apiVersion));
    related.note(event);
    events.note(event, { listable, atStart: !listed.has("Event"), now: now() });
  }

  function takeState(raw: Fields, deleted: boolean): void {
    const state = keptState(raw, { cluster, at: now() }, kinds);
    if (!state) return;
    const { kind } = state.object;
    unseen.get(kind)?.delete(objectId(state.object));
    if (kind === "Node") state.labels = undefined;
    if (deleted) state.deleted = true;
    revisions.take(state);
    if (kind !== "ControllerRevision") noteState(ports, related.take(state, raw, !listed.has(kind)), !listed.has(kind));
  }

  return {
    take(raw, deleted) {
      if (raw.kind !== "Event") takeState(raw, deleted);
      else if (!deleted) takeEvent(raw);
    },
    receiverFor: resources.receiverFor,
    takeLastWords: related.takeLastWords,
    listing(kind, namespace) {
      const endComparing = related.listing(kind, namespace);
      const missing = new Set(inventory.ofKind(kind).map(({ id }) => id));
      unseen.set(kind, missing);
      return () => {
        for (const id of missing) {
          const summary = inventory.get(id);
          if (!summary) continue;
          const state = stateAt(summary, now());
          related.remove(state.object);
          revisions.take({ ...state, deleted: true });
          noteState(ports, { ...state, deleted: true }, false);
        }
        unseen.delete(kind);
        listed.add(kind);
        endComparing();
      };
    },
    release(most) {
      const releases: DueState[] = [];
      const at = now();
      related.judge(at);
      const hasFailed = (id: string): boolean => following.get(id)?.failure !== undefined;
      const relativesOf = once((family: string | undefined) => relativesAmong(inventory.ofFamily(family), hasFailed));
      const round = { ...ports, relativesOf };
      const reviewed = new Set<string | undefined>();
      for (const followed of following.due(at)) {
        if (releases.length >= most) break;
        const release = review(round, followed, at);
        reviewed.add(followed.family);
        if (release) releases.push({ ...release, state: redactState(release.state) });
      }
      resources.prune();
      for (const family of reviewed) {
        const history = family && following.isFailing(family) ? revisions.due(family, at) : [];
        for (const state of history) releases.push({ state: redactState(state), isNews: true });
      }
      // Only an Event says that a pending claim is waiting for its first pod.
      events.recall(releases.some(({ state }) => state.object.kind === "PersistentVolumeClaim"));
      return releases;
    },
    heldSince: following.heldSince,
    counts: () => ({ objects: inventory.size(), followed: following.size() }),
  };
}
