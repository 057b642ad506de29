// A few tenants with the same two apps, whose faults and recoveries keep running into one another.
import { hours, minutes } from "../../lib/core/time.ts";
import { KINDS } from "../../lib/diagnosis/kinds/index.ts";
import { decodeMessage } from "../../lib/intake/message.ts";
import type { Observation } from "../../lib/intake/observation.ts";
import { dice as seeded } from "./faults/dice.ts";
import {
  crashLoop,
  deleted,
  event,
  type Happening,
  missingSecret,
  mountTimeout,
  nodeIs,
  probeRefused,
  readyFor,
  started,
  type Thing,
} from "./happenings.ts";

export const START = Date.UTC(2026, 2, 1);
export const TENANTS = [0, 1, 2, 3, 4, 5];
export const NODE: Thing = { cluster: "east", kind: "Node", name: "node-1", uid: "node-1" };

/** Incidents that the first tenant could join. */
export const OPEN_ELSEWHERE = new Set([
  "volume.secret-missing|tenant-0/cart|tls",
  "volume.mount-timeout|tenant-0/cart|",
]);

export function pod(tenant: number, app: string, replica: string): Thing {
  const [namespace, name] = [`tenant-${tenant}`, `${app}-7d4b9c6f58-q8zl${replica}`];
  return { cluster: "east", kind: "Pod", namespace, name, uid: `${namespace}-${name}`, node: NODE.name };
}

const combined = (thing: Thing, secret: string): Happening => ({
  ...event(
    thing,
    "FailedMount",
    `(combined from similar events): MountVolume.SetUp failed for volume "tls" : secret "${secret}" not found`,
  ),
  series: `${thing.uid} combined`,
});

/** Repeats of a happening are one Event. */
export function observed(plan: [at: number, Happening][]): Observation[] {
  const series = new Map<string, { first: number; count: number; id: string }>();
  return plan
    .sort(([a], [b]) => a - b)
    .flatMap(([at, happening]) => {
      const known = series.get(happening.series) ?? { first: at, count: 0, id: String(series.size) };
      series.set(happening.series, { ...known, count: known.count + 1 });
      const body = JSON.stringify(happening.raw({ ...known, count: known.count + 1, at }));
      return decodeMessage(body, { cluster: "east", now: at, kinds: KINDS }).observations;
    });
}

export function tangledCluster(seed: number): Observation[] {
  const dice = seeded(seed);
  const faults = [
    (one: Thing) => missingSecret(one, "tls"),
    (one: Thing) => combined(one, dice.pick(["tls", "db"])),
    (one: Thing) => probeRefused(one, "Liveness"),
    mountTimeout,
    mountTimeout,
    crashLoop,
  ];
  const plan: [at: number, Happening][] = [];
  // The later spells come as the first ones' signals retire.
  for (const from of [0, 0, 0, 0, 0, 0, 0, hours(25.5), hours(25.5)]) {
    const at = START + from + minutes(dice.between(0, 40));
    const [app, fault, reports] = [dice.pick(["cart", "cart", "web"]), dice.pick(faults), dice.between(1, 8)];
    for (const tenant of dice.chance(0.4) ? TENANTS : [dice.pick([0, 0, 1, 5])]) {
      const one = pod(tenant, app, dice.pick(["b", "b", "c"]));
      const sibling = pod(tenant, app, "d");
      for (let report = 0; report < reports; report++) plan.push([at + minutes(3 * report), fault(one)]);
      const ending = dice.pick([[], [], [started(one)], [deleted(one), started(sibling)], [readyFor(one, 1)]]);
      for (const step of ending) plan.push([at + minutes(3 * reports + dice.pick([0, 0, 30])), step]);
      if (dice.chance(0.2)) plan.push([at - minutes(1), started(sibling)]);
    }
    if (dice.chance(0.1)) plan.push([at, nodeIs(NODE, "NotReady")], [at + minutes(12), nodeIs(NODE, "Ready")]);
  }
  return observed(plan);
}
