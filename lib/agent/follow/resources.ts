// Custom resources may be countless, so only those that fail, have failed or are not ready are kept.

import { minutes } from "../../core/time.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import { latest } from "../../diagnosis/kinds/evidence.ts";
import { KINDS, stallOf } from "../../diagnosis/kinds/index.ts";
import { isBehind } from "../../diagnosis/kinds/resources/conventions.ts";
import { keptState } from "../../intake/objects/index.ts";
import type { Kinds } from "../../intake/objects/kinds.ts";
import type { StateObservation } from "../../intake/observation.ts";
import { resourceName, type WatchedKind } from "../kinds.ts";
import type { Receiver } from "../kube/feed.ts";
import { mayHaveRecovered } from "./interest.ts";
import { stateAt } from "./inventory.ts";
import type { RevisionLog } from "./revisions.ts";
import { noteState, type StatePorts } from "./states.ts";

const MOST_OF_KIND = 500;
const MOST_IN_ALL = 3000;
/** An object is judged before its kind's watch opens, since a long list may still be under way. */
const JUST_READ = minutes(1);

export interface Resources {
  receiverFor(kind: WatchedKind): Receiver;
  has(id: string): boolean;
  /** Whether what is kept of an object is up to date. */
  isCurrent(id: string): boolean;
  /** Forgets those that are no longer followed. */
  prune(): void;
}

/** An object whose status has stopped saying anything is no longer failing, and its deletion still counts. */
const withEveryObject = ({ group }: WatchedKind): Kinds => ({
  ...KINDS,
  customFields: (...args) =>
    KINDS.customFields(...args) ?? { resource: { group, health: "unclear", says: "its status says nothing" } },
});

const isFailed = (state: StateObservation): boolean => state.resource?.health === "failed";
const concernOf = (state: StateObservation): number => (isFailed(state) ? 2 : Number(stallOf(state) !== undefined));

/** What was hibernated or scaled to zero wakes with the date of that on its condition, and must get its full time. */
function startWaitAt(state: StateObservation, time: number): void {
  if (stallOf(state)) state.conditions = state.conditions.map((one) => ({ ...one, since: latest([one.since, time]) }));
}

interface Holder {
  resource: string;
  readAt: number;
  /** When it was seen to become a concern, or 0 if it was one from the first. */
  concernSince?: number;
}

export function createResources(
  ports: StatePorts,
  now: () => number,
  isWatched: (resource: string) => boolean,
  revisions: RevisionLog,
): Resources {
  const { cluster, inventory, following } = ports;
  const holders = new Map<string, Holder>();
  const held = new Map<string, Set<string>>();
  const listed = new Set<string>();

  function forget(id: string): void {
    held.get(holders.get(id)?.resource ?? "")?.delete(id);
    holders.delete(id);
    inventory.delete(id);
  }

  function receiverFor(kind: WatchedKind): Receiver {
    const name = resourceName(kind);
    const kinds = withEveryObject(kind);
    const own = held.get(name) ?? new Set();
    held.set(name, own);
    let unseen = new Set<string>();

    function isAdmitted(state: StateObservation, id: string): boolean {
      // Two groups may have a kind and an object of one name. The one that is worse off is kept.
      const twin = inventory.get(id);
      if (twin) return !state.deleted && concernOf(state) > concernOf(stateAt(twin, 0));
      if (state.deleted) return false;
      const hasRoom = (share: number): boolean => own.size < MOST_OF_KIND * share && holders.size < MOST_IN_ALL * share;
      if (isFailed(state) || following.get(id)) return hasRoom(1);
      // Most are only on their way up, and must leave room for failures.
      if (stallOf(state)) return hasRoom(0.6);
      return !listed.has(name) && mayHaveRecovered(state) && hasRoom(0.2);
    }

    function concernSinceOf(state: StateObservation, id: string): number | undefined {
      const known = holders.get(id)?.concernSince;
      if (concernOf(state) > 0) return known ?? (listed.has(name) ? state.at : 0);
      return state.resource && isBehind(state.resource) ? known : undefined;
    }

    return {
      take(raw, deleted) {
        const state = keptState(raw, { cluster, at: now() }, kinds);
        if (!state) return;
        if (deleted) state.deleted = true;
        revisions.take(state);
        const id = objectId(state.object);
        unseen.delete(id);
        if (!own.has(id)) {
          if (!isAdmitted(state, id)) return;
          forget(id);
          own.add(id);
        }
        const concernSince = concernSinceOf(state, id);
        if (concernSince) startWaitAt(state, concernSince);
        holders.set(id, { resource: name, readAt: state.at, concernSince });
        noteState(ports, state, !listed.has(name));
      },
      listing() {
        unseen = new Set(own);
        return () => {
          for (const id of unseen) {
            const summary = own.has(id) && inventory.get(id);
            if (summary) noteState(ports, { ...stateAt(summary, now()), deleted: true }, false);
          }
          listed.add(name);
        };
      },
    };
  }

  return {
    receiverFor,
    has: (id) => holders.has(id),
    isCurrent(id) {
      const holder = holders.get(id);
      return holder !== undefined && (isWatched(holder.resource) || now() - holder.readAt < JUST_READ);
    },
    prune() {
      for (const id of holders.keys()) if (!following.get(id)) forget(id);
    },
  };
}
