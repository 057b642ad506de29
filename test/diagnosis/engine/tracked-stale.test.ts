// Each story needs something worked out again that chance seldom finds. `lockstep` checks every turn against scratch.
import { describe, expect, test } from "vitest";
import { minutes } from "../../../lib/core/time.ts";
import { observedAt } from "../../../lib/intake/observation.ts";
import {
  type Happening,
  missingAccount,
  missingSecret,
  mountTimeout,
  nodeIs,
  probeRefused,
  started,
} from "../../support/happenings.ts";
import { clockAt, lockstep, signalsIn, type Turn } from "../../support/lockstep.ts";
import { NODE, OPEN_ELSEWHERE, observed, pod, START, TENANTS } from "../../support/tangled-cluster.ts";

/** In minutes: when it happened, and when it came if that was later. */
type Entry = [at: number, Happening, comesAt?: number];

const cart = (tenant: number, replica = "b") => pod(tenant, "cart", replica);
const at = (times: number[], ...happenings: Happening[]) =>
  times.flatMap((minute) => happenings.map((happening): Entry => [minute, happening]));
const inAll = (happening: (tenant: number) => Happening) => TENANTS.map(happening);

/** Takes a turn at each of these minutes, and answers with each finding's statuses in order. */
function play(entries: Entry[], times: number[], turns: Record<number, Turn> = {}) {
  const inOrder = entries.toSorted(([a], [b]) => a - b);
  const observations = observed(inOrder.map(([minute, happening]) => [START + minutes(minute), happening]));
  const comesAt = (index: number) =>
    Math.max(observedAt(observations[index]), START + minutes(inOrder[index][2] ?? -Infinity));
  const cluster = lockstep();
  const statuses: Record<string, string[]> = {};
  let last = Number.NEGATIVE_INFINITY;
  for (const minute of times) {
    const wall = START + minutes(minute);
    for (const [index, observation] of observations.entries()) {
      const receivedAt = comesAt(index);
      if (receivedAt > last && receivedAt <= wall)
        cluster.add(signalsIn(observation).map((one) => ({ ...one, receivedAt })));
    }
    last = Math.max(last, wall);
    for (const { fingerprint, after } of cluster.advance(clockAt(wall), turns[minute]).findings) {
      const status = after?.finding.status ?? "forgotten";
      statuses[fingerprint] ??= [];
      if (statuses[fingerprint].at(-1) !== status) statuses[fingerprint].push(status);
    }
  }
  return statuses;
}

const [COPIES, FIRST] = ["volume.secret-missing|*/cart|tls", "volume.secret-missing|tenant-0/cart|tls"];
const allLackSecret = at([0], ...inAll((tenant) => missingSecret(cart(tenant), "tls")));

test("an incident that is open elsewhere counts when it is named, and no longer", () => {
  expect(play(allLackSecret, [0.5, 1, 1.5, 3], { 1: { openInFleet: OPEN_ELSEWHERE } })).toEqual({
    [COPIES]: ["settling", "open"],
    [FIRST]: ["settling", "forgotten"],
  });
});

test("a workload stays in the finding that another worker told it in", () => {
  expect(play(allLackSecret, [0.5, 3, 4], { 3: { openInFleet: OPEN_ELSEWHERE, worker: "away" } })).toEqual({
    [COPIES]: ["settling", "open"],
    [FIRST]: ["open"],
  });
});

test("a finding that opens takes in its workloads' pods that have recovered", () => {
  const recovered: Entry[] = [
    [-2, missingSecret(cart(0, "c"), "tls")],
    [-1, started(cart(0, "c"))],
  ];
  expect(play([...recovered, ...allLackSecret], [0.5, 3, 4])).toEqual({
    [COPIES]: ["settling", "open"],
    [FIRST]: ["settling", "forgotten"],
  });
});

test("a symptom that is waiting out a recovery folds when its cause returns", () => {
  const secret = missingSecret(cart(0), "tls");
  const story: Entry[] = [
    ...at([0, 2, 4, 6, 8, 10], mountTimeout(cart(0))),
    [9, secret, 11],
    [11, started(cart(0))],
    [12, secret],
  ];
  expect(play(story, [10.5, 11, 11.5, 12, 13])).toEqual({
    "volume.mount-timeout|tenant-0/cart|": ["open", "folded"],
    [FIRST]: ["settling", "open"],
  });
});

describe("a symptom that was told of many tenants", () => {
  const TIMEOUTS = "volume.mount-timeout|*/cart|";
  const timeouts = at([0, 2, 4, 6, 8, 10], ...inAll((tenant) => mountTimeout(cart(tenant))));
  const secretOf = (tenant: number) => missingSecret(cart(tenant), "tls");
  const times = [10.5, 11, 12, 13, 14, 15, 16, 17];

  test("folds into the cause of the last that it still names", () => {
    const causes = [...at([11], ...[0, 1, 2, 3, 4].map(secretOf)), ...at([12], missingAccount(cart(5), "cart"))];
    expect(play([...timeouts, ...causes], times)[TIMEOUTS]).toEqual(["open", "folded"]);
  });

  test("folds into a cause that has had no news, once the other tenants recover", () => {
    const earlier = [...at([-10], mountTimeout(cart(0, "c"))), ...at([-9], started(cart(0, "c")))];
    const recoveries = at([16], ...[1, 2, 3, 4, 5].map((tenant) => started(cart(tenant))));
    const story = [...earlier, ...timeouts, ...at([11], secretOf(0)), ...recoveries];
    expect(play(story, times)[TIMEOUTS]).toEqual(["open", "folded"]);
  });

  test("folds when the cause returns for one, though it had cleared for all", () => {
    const cleared = [...at([10.7], ...inAll(secretOf)), ...at([11], ...inAll((tenant) => started(cart(tenant))))];
    expect(play([...timeouts, ...cleared, ...at([13], secretOf(0))], times)[TIMEOUTS]).toEqual(["open", "folded"]);
  });
});

test("tenants are one finding from the fifth on, and apart again when one is explained", () => {
  const timeouts = [0, 1, 2, 3, 4].flatMap((tenant) =>
    at([0, 2, 4, 6, 8, 10], mountTimeout(cart(tenant))).map(
      ([minute, happening]): Entry => [minute, happening, tenant === 4 ? 10.02 : 10],
    ),
  );
  const statuses = play([...timeouts, [10, missingSecret(cart(0), "tls"), 10.04]], [10, 10.02, 10.04, 11]);
  expect(statuses["volume.mount-timeout|*/cart|"]).toEqual(["settling", "forgotten"]);
  expect(statuses["volume.mount-timeout|tenant-1/cart|"]).toEqual(["settling", "forgotten", "settling", "open"]);
});

test("a namespace whose signals retire leaves those that a node links", () => {
  const story: Entry[] = [
    [0, missingSecret(cart(5), "tls")],
    [-5, started(cart(5, "c"))],
    [1500, nodeIs(NODE, "NotReady")],
  ];
  const statuses = play(story, [0.5, 3, 60, 61, 200, 1510, 1550, 1570, 1571, 1572]);
  expect(statuses["volume.secret-missing|tenant-5/cart|tls"]).toEqual(["settling", "open", "quiet", "forgotten"]);
});

test("a recovery that comes before a namespace's first failure still clears it", () => {
  expect(
    play(
      [
        [1, started(cart(0))],
        [0, missingSecret(cart(0), "tls"), 2],
      ],
      [1, 2, 5],
    ),
  ).toEqual({ [FIRST]: ["settling"] });
});

test("old progress is let go once its object's failure has retired, even if the first attempt crashes", () => {
  const story: Entry[] = [
    [-5, started(cart(0))],
    [-5, started(cart(0, "c"))],
    [0, missingSecret(cart(0), "tls")],
    [1500, missingSecret(pod(0, "web", "b"), "tls")],
  ];
  const statuses = play(story, [3, 60, 200, 1510, 1570, 1571], { 200: { worker: "crashed" } });
  expect(statuses[FIRST]).toEqual(["open", "quiet", "forgotten"]);
});

test("a repeat that a crashed worker had counted is counted by its next attempt", () => {
  expect(
    play([...allLackSecret, ...at([5], missingSecret(cart(0), "tls"))], [0.5, 3, 4, 5], { 5: { worker: "crashed" } }),
  ).toEqual({ [COPIES]: ["settling", "open"] });
});

test("a finding that has closed leaves out the few failed probes of a replacement", () => {
  const story = [...at([0, 3, 6, 9, 12], probeRefused(cart(0))), ...at([30], probeRefused(cart(0, "c")))];
  const [statuses] = Object.values(play(story, [12.5, 30, 37, 38]));
  expect(statuses).toEqual(["open", "quiet"]);
});
