import { joined, minOf } from "../../../core/lists.ts";
import type { FailureSignal, ProgressSignal, Signal } from "../../signal.ts";
import { idleProgress } from "../findings/retirement.ts";
import { familyOf, oldestFirst, signalTime } from "../problems/objects.ts";
import { objectId } from "../signals.ts";

interface HeldObject {
  signals: Set<Signal>;
  /** Each that one of its signals has put it in, since an Event may name neither its owner nor its node. */
  families: string[];
}

/** One namespace's signals. Only those of a workload with a failure bear on anything, so the rest cost next to nothing. */
export class TrackedNamespace {
  readonly failures = new Set<FailureSignal>();
  readonly progress = new Map<string, ProgressSignal>();
  /** Whether `bearing` would answer otherwise than it last did. */
  hasChanged = false;
  /** Made at its first failure. */
  private objects: Map<string, HeldObject> | undefined;
  private readonly families = new Map<string, Set<HeldObject>>();
  private watched = new Set<string>();
  /** All progress from before this time is known to be worth keeping. */
  private unsortedFrom = Number.POSITIVE_INFINITY;

  add(signal: Signal): void {
    if (signal.type === "failure") {
      if (!this.objects) {
        this.objects = new Map();
        for (const earlier of this.progress.values()) this.index(earlier);
      }
      this.failures.add(signal);
    } else {
      this.progress.set(signal.key, signal);
      this.mayBeIdle(signal);
    }
    this.index(signal);
  }

  remove(signal: Signal): void {
    if (signal.type === "failure") this.failures.delete(signal);
    else this.progress.delete(signal.key);
    const id = objectId(signal.object);
    const held = this.objects?.get(id);
    if (!held) return;
    held.signals.delete(signal);
    this.touch(held, signal);
    // Its object's old progress was kept for it.
    if (signal.type === "failure")
      for (const other of held.signals) if (other.type === "progress") this.mayBeIdle(other);
    if (held.signals.size > 0) return;
    this.objects?.delete(id);
    for (const family of held.families) {
      const relatives = this.families.get(family);
      if (relatives?.delete(held) && relatives.size === 0) this.families.delete(family);
    }
  }

  /** The signals of every workload that has a failure. */
  bearing(): Signal[] {
    this.hasChanged = false;
    this.watched = new Set();
    const concerned = new Set<HeldObject>();
    for (const { object } of this.failures) {
      for (const family of this.objects?.get(objectId(object))?.families ?? []) {
        if (this.watched.has(family)) continue;
        this.watched.add(family);
        for (const relative of this.families.get(family) ?? []) concerned.add(relative);
      }
    }
    const signals: Signal[] = [];
    for (const held of concerned) for (const signal of held.signals) signals.push(signal);
    return signals;
  }

  ofFamily(family: string): Signal[] {
    const isIn = ({ object, owner, node }: Signal): boolean => familyOf(object, owner, node) === family;
    const own = [...(this.families.get(family) ?? [])].map(({ signals, families }) =>
      families.length === 1 ? [...signals] : [...signals].filter(isIn),
    );
    return joined(own).sort(oldestFirst);
  }

  /** The progress to delete. It is looked through only when some has grown old. */
  idleBefore(horizon: number): ProgressSignal[] {
    if (this.unsortedFrom >= horizon) return [];
    const steps = [...this.progress.values()].filter(({ state }) => !state);
    const isOld = (signal: Signal): boolean => signalTime(signal) < horizon;
    const idle = idleProgress(steps.filter(isOld), this.failures);
    this.unsortedFrom = minOf([...idle, ...steps.filter((signal) => !isOld(signal))], signalTime);
    return idle;
  }

  private mayBeIdle(signal: ProgressSignal): void {
    if (!signal.state) this.unsortedFrom = Math.min(this.unsortedFrom, signalTime(signal));
  }

  private index(signal: Signal): void {
    if (!this.objects) return;
    const id = objectId(signal.object);
    const held = this.objects.get(id) ?? { signals: new Set(), families: [] };
    this.objects.set(id, held);
    held.signals.add(signal);
    const family = familyOf(signal.object, signal.owner, signal.node);
    if (!held.families.includes(family)) {
      held.families.push(family);
      this.families.set(family, (this.families.get(family) ?? new Set()).add(held));
    }
    this.touch(held, signal);
  }

  private touch({ families }: HeldObject, { type }: Signal): void {
    this.hasChanged ||= type === "failure" || families.some((family) => this.watched.has(family));
  }
}
