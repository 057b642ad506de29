import type { ObjectRef } from "../../core/names/objects.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import type { AwaitedSteps, Failure } from "./interest.ts";
import type { PackedState, Summary } from "./inventory.ts";

export const NEVER = Number.POSITIVE_INFINITY;

/** An object that the cloud hears of, or soon may. */
export interface Followed {
  object: ObjectRef;
  family: string | undefined;
  /** Whether a list would show it, so that its absence means that it is gone. */
  listable: boolean;
  failure?: Failure;
  lastEventAt: number;
  awaited?: AwaitedSteps;
  /** Its changes are sent until then. */
  until: number;
  reviewAt: number;
  /** The oldest change that has not been looked at. */
  changedAt?: number;
  /** Since when it has shown a fault that may yet pass. */
  suspectSince?: number;
  sent?: { packed: PackedState; at: number; ongoing: boolean };
  /** What its states have kept saying, and since when. */
  faultSummary?: { text: string; since: number };
  /** Of a deleted object. */
  lastState?: Summary;
}

export interface Following {
  get(id: string): Followed | undefined;
  /** Follows an object if need be, and asks for a look at it. */
  touch(object: ObjectRef, family: string | undefined, now: number, listable?: boolean): Followed;
  touchFailures(family: string | undefined, now: number): void;
  isFailing(family: string | undefined): boolean;
  /** Those that need a look. Forgets those that no longer matter. */
  due(now: number): Generator<Followed>;
  /** The time of the oldest change that is still held back. */
  heldSince(): number;
  size(): number;
}

/** A change waits for `settle`, since an Event and its object's state come by different watches. */
export function createFollowing(settle: number): Following {
  const all = new Map<string, Followed>();
  const families = new Map<string | undefined, Set<Followed>>();

  function leaveFamily(followed: Followed): void {
    const members = families.get(followed.family);
    if (members?.delete(followed) && members.size === 0) families.delete(followed.family);
  }

  function touch(object: ObjectRef, family: string | undefined, now: number, listable = true): Followed {
    const id = objectId(object);
    const followed = all.get(id) ?? { object, family, listable, lastEventAt: 0, until: 0, reviewAt: NEVER };
    all.set(id, followed);
    leaveFamily(followed);
    if (family) families.set(family, (families.get(family) ?? new Set()).add(followed));
    followed.family = family;
    followed.listable ||= listable;
    followed.changedAt ??= now;
    followed.reviewAt = Math.min(followed.reviewAt, now + settle);
    return followed;
  }

  /** Families whose failures need a look, and since when. A rollout asks once for each pod that starts. */
  const changedFamilies = new Map<string | undefined, number>();

  function touchChangedFamilies(): void {
    for (const [family, at] of changedFamilies) {
      for (const { object, listable, failure } of [...(families.get(family) ?? [])]) {
        if (failure) touch(object, family, at, listable);
      }
    }
    changedFamilies.clear();
  }

  function isFailing(family: string | undefined): boolean {
    for (const { failure } of families.get(family) ?? []) if (failure) return true;
    return false;
  }

  return {
    get: (id) => all.get(id),
    touch,
    touchFailures(family, now) {
      if (families.has(family) && !changedFamilies.has(family)) changedFamilies.set(family, now);
    },
    isFailing,
    *due(now) {
      touchChangedFamilies();
      for (const [id, followed] of all) {
        if (followed.reviewAt <= now) yield followed;
        if (followed.reviewAt === NEVER && followed.until <= now) {
          all.delete(id);
          leaveFamily(followed);
        }
      }
    },
    heldSince() {
      touchChangedFamilies();
      let oldest = NEVER;
      for (const { changedAt = NEVER, suspectSince = NEVER } of all.values()) {
        oldest = Math.min(oldest, changedAt, suspectSince);
      }
      return oldest;
    },
    size: () => all.size,
  };
}
