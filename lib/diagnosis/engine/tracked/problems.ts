import { joined } from "../../../core/lists.ts";
import type { Catalogue } from "../../causes/catalogue.ts";
import type { Finding } from "../../finding.ts";
import { type ChangeFilter, changeFilterOf, filterPartOf, type Watched } from "../change-filter.ts";
import { grouped } from "../problems/grouping.ts";
import type { Problem } from "../problems/problem.ts";
import { problemsAmong } from "../problems/problems.ts";
import { watchAt } from "../time-watch.ts";
import type { TrackedNamespace } from "./namespace.ts";
import type { TrackedSignals } from "./signals.ts";

/** A namespace, or all of them while they are linked. */
interface Area {
  /** How many it spans. Any that has taken another's place has changed. */
  size: number;
  /** Its problems stand between these times, for as long as its signals do. */
  from: number;
  until: number;
  /** Each under the fingerprint that it would have alone. */
  alone: Problem[];
  /** The same, under those of their findings. */
  placed: Problem[];
  filter?: { watched: (boolean | undefined)[]; part: ChangeFilter };
}

/** What a problem's finding depends on, beside the other problems of its cause. */
export interface Placing {
  /** Causes whose findings have changed. It is added to, and then emptied. */
  causes: Set<string>;
  recordsOf(causes: ReadonlySet<string>): { finding: Finding }[];
  openInFleet: ReadonlySet<string> | undefined;
}

const placedAlike = (a: Problem, b: Problem): boolean =>
  a.root.fingerprint === b.root.fingerprint &&
  a.symptoms.every(({ fingerprint }, index) => fingerprint === b.symptoms[index]?.fingerprint);

const isCurrent = (area: Area, namespaces: readonly TrackedNamespace[], now: number): boolean =>
  now >= area.from &&
  now < area.until &&
  area.size === namespaces.length &&
  !namespaces.some(({ hasChanged }) => hasChanged);

/** One cluster's root causes. Each area's are worked out again only when its signals change or its time comes. */
export class TrackedProblems {
  /** By their first namespace. */
  private areas = new Map<TrackedNamespace | undefined, Area>();

  constructor(private readonly catalogue: Catalogue) {}

  all(): Problem[] {
    return joined([...this.areas.values()].map(({ placed }) => placed));
  }

  /** Answers with the problems that are new or have gone. One that has changed is both. */
  advance(signals: TrackedSignals, now: number, placing: Placing): Problem[] {
    const troubled = signals.withFailures();
    const before = this.areas;
    this.areas = new Map();
    for (const namespaces of signals.isLinked() ? [troubled] : troubled.map((namespace) => [namespace])) {
      const known = before.get(namespaces[0]);
      const area = known && isCurrent(known, namespaces, now) ? known : this.judge(namespaces, now);
      if (area === known) before.delete(namespaces[0]);
      else for (const { root } of area.alone) placing.causes.add(root.cause.id);
      this.areas.set(namespaces[0], area);
    }
    const changed = joined([...before.values()].map(({ placed }) => placed));
    for (const { root } of changed) placing.causes.add(root.cause.id);
    if (placing.causes.size > 0) this.place(placing, changed);
    return changed;
  }

  changeFilter(watched: Watched): ChangeFilter | undefined {
    const parts = [...this.areas.values()].map((area) => {
      const { filter, placed } = area;
      if (filter && placed.every((problem, index) => watched.get(problem) === filter.watched[index]))
        return filter.part;
      area.filter = { watched: placed.map((one) => watched.get(one)), part: filterPartOf(placed, watched) };
      return area.filter.part;
    });
    return changeFilterOf(parts);
  }

  private judge(namespaces: readonly TrackedNamespace[], now: number): Area {
    const watch = watchAt(now);
    const alone = problemsAmong(joined(namespaces.map((namespace) => namespace.bearing())), this.catalogue, watch);
    return { size: namespaces.length, from: now, until: watch.next, alone, placed: [], filter: undefined };
  }

  /** Problems are placed cause by cause, and a symptom by the findings of its own cause. */
  private place({ causes, recordsOf, openInFleet }: Placing, changed: Problem[]): void {
    const all = joined([...this.areas.values()].map(({ alone }) => alone));
    const roots = new Set(causes);
    for (const { root, symptoms } of all)
      if (symptoms.some(({ cause }) => causes.has(cause.id))) roots.add(root.cause.id);
    const due = all.filter(({ root }) => roots.has(root.cause.id));
    for (const { root, symptoms } of due) {
      causes.add(root.cause.id);
      for (const { cause } of symptoms) causes.add(cause.id);
    }
    const placed = grouped(due, { records: recordsOf(causes), openInFleet });
    causes.clear();

    let next = 0;
    for (const area of this.areas.values()) {
      area.alone.forEach((problem, index) => {
        if (problem !== due[next]) return;
        const [before, after] = [area.placed[index], placed[next++] as Problem];
        if (before && placedAlike(before, after)) return;
        if (before) changed.push(before);
        changed.push(after);
        area.placed[index] = after;
      });
    }
  }
}
