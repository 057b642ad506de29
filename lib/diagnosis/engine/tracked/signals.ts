import { sameAsStored } from "../../../core/json.ts";
import { compareText, joined } from "../../../core/lists.ts";
import type { Catalogue } from "../../causes/catalogue.ts";
import type { FailureSignal, ProgressSignal, Signal } from "../../signal.ts";
import { withVersion } from "../combined.ts";
import { progressHorizon } from "../findings/retirement.ts";
import { linksNamespaces, namespaceOf } from "../problems/problems.ts";
import { TrackedNamespace } from "./namespace.ts";

/** One cluster's signals, each in its latest version. */
export class TrackedSignals {
  private readonly failuresByKey = new Map<string, FailureSignal>();
  private readonly namespaces = new Map<string, TrackedNamespace>();
  /** Those that have a failure, by name. */
  private troubled: TrackedNamespace[] | undefined = [];
  private linking = 0;

  constructor(private readonly catalogue: Catalogue) {}

  /** Keeps a signal unless a later version is known. */
  apply(signal: Signal): void {
    const known = this.versionOf(signal);
    if (signal.type === "failure" && signal.combined && known?.type === "failure")
      this.replace(known, withVersion(known, signal, this.catalogue));
    else if (!known || signal.rank > known.rank) this.replace(known, signal);
  }

  /** Keeps a signal in place of any other version. */
  put(signal: Signal): void {
    const known = this.versionOf(signal);
    if (!sameAsStored(known, signal)) this.replace(known, signal);
  }

  remove(signal: Signal): void {
    this.replace(this.versionOf(signal), undefined);
  }

  /** From now on it has these and no others. */
  keepOnly(signals: readonly Signal[]): void {
    const gone = new Set<Signal | undefined>(this.failures());
    for (const { progress } of this.namespaces.values()) for (const signal of progress.values()) gone.add(signal);
    for (const signal of signals) {
      gone.delete(this.versionOf(signal));
      this.put(signal);
    }
    for (const signal of gone) this.replace(signal, undefined);
  }

  failures(): FailureSignal[] {
    return [...this.failuresByKey.values()];
  }

  /** By the workload's key. Nothing in a namespace with no failure. */
  ofWorkload(family: string): Signal[] {
    const namespace = this.namespaces.get(family.slice(0, family.indexOf("/")));
    return namespace?.failures.size ? namespace.ofFamily(family) : [];
  }

  /** Whether a failure in one namespace may explain one in another. */
  isLinked(): boolean {
    return this.linking > 0;
  }

  withFailures(): TrackedNamespace[] {
    this.troubled ??= [...this.namespaces]
      .filter(([, { failures }]) => failures.size > 0)
      .sort(([a], [b]) => compareText(a, b))
      .map(([, namespace]) => namespace);
    return this.troubled;
  }

  idleProgress(failures: readonly FailureSignal[], now: number): ProgressSignal[] {
    const horizon = progressHorizon(failures, now);
    return joined(this.withFailures().map((namespace) => namespace.idleBefore(horizon)));
  }

  private versionOf(signal: Signal): Signal | undefined {
    return signal.type === "failure"
      ? this.failuresByKey.get(signal.key)
      : this.namespaces.get(namespaceOf(signal))?.progress.get(signal.key);
  }

  private namespaceFor(signal: Signal): TrackedNamespace {
    const name = namespaceOf(signal);
    let namespace = this.namespaces.get(name);
    if (!namespace) {
      namespace = new TrackedNamespace();
      this.namespaces.set(name, namespace);
    }
    return namespace;
  }

  private replace(before: Signal | undefined, after: Signal | undefined): void {
    if (before === after) return;
    if (before) this.namespaceFor(before).remove(before);
    if (before?.type === "failure") {
      this.failuresByKey.delete(before.key);
      this.linking -= Number(linksNamespaces(before, this.catalogue));
    }
    if (after) this.namespaceFor(after).add(after);
    if (after?.type === "failure") {
      this.failuresByKey.set(after.key, after);
      this.linking += Number(linksNamespaces(after, this.catalogue));
    }
    const isSamePlace = before && after && namespaceOf(before) === namespaceOf(after);
    if ((before ?? after)?.type === "failure" && !isSamePlace) this.troubled = undefined;
  }
}
