import { expect, test } from "vitest";
import { hours, iso, minutes } from "../../lib/core/time.ts";
import { runTriage } from "../support/run-triage.ts";

function gateway(age: number) {
  const since = iso(Date.now() - age);
  return {
    apiVersion: "gateway.networking.k8s.io/v1",
    kind: "Gateway",
    metadata: { name: "edge", namespace: "web", creationTimestamp: since },
    status: {
      conditions: [{ type: "Programmed", status: "False", reason: "AddressNotAssigned", lastTransitionTime: since }],
    },
  };
}

const pod = (age: number) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "cart-0", namespace: "web", creationTimestamp: iso(Date.now() - age) },
  spec: { nodeName: "n1" },
  status: {
    phase: "Pending",
    containerStatuses: [{ name: "app", ready: false, state: { waiting: { reason: "ContainerCreating" } } }],
  },
});

const explained = (items: object[], ...flags: string[]): string =>
  runTriage(["explain", ...flags], { input: JSON.stringify(items) }).stdout;
const openIn = (items: object[], ...flags: string[]): string[] =>
  JSON.parse(explained(items, "--json", ...flags))
    .incidents.filter(({ status }) => status === "open")
    .map(({ cause }) => cause)
    .sort();

test.each([
  ["resource.unhealthy", gateway],
  ["pod.not-starting", pod],
])("one object that has been stuck for hours is %s if it was fetched just now", (cause, stuck) => {
  expect(openIn([stuck(hours(13))])).toEqual([]);
  expect(explained([stuck(hours(13))])).toMatch(/add\s+--fresh/);
  expect(explained([stuck(hours(13))])).not.toMatch(/look\s+again/);
  expect(openIn([stuck(hours(13))], "--fresh")).toEqual([cause]);

  expect(openIn([stuck(minutes(1))], "--fresh")).toEqual([]);
  expect(explained([stuck(minutes(1))])).not.toContain("--fresh");
});

test("a resource that is reported is not also listed as not looked at", () => {
  expect(JSON.parse(explained([gateway(hours(13))], "--json", "--fresh")).notLookedAt).toEqual([]);
});

test("in fresh input, an Event with no time is of now", () => {
  const undated = {
    involvedObject: { kind: "Pod", namespace: "shop", name: "db-0" },
    type: "Warning",
    reason: "FailedMount",
    message: 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
  };
  expect(openIn([gateway(hours(13)), undated], "--fresh")).toEqual(["resource.unhealthy", "volume.secret-missing"]);
});

test("a fresh description keeps its dates", () => {
  const input = `Name:         edge
Namespace:    web
API Version:  gateway.networking.k8s.io/v1
Kind:         Gateway
Status:
  Conditions:
    Last Transition Time:  ${iso(Date.now() - hours(13.5))}
    Reason:                AddressNotAssigned
    Status:                False
    Type:                  Programmed
Events:                    <none>`;
  expect(runTriage(["explain", "--fresh"], { input }).stdout).toMatch(/for\s+13\s+hours.*1 problem/s);
});

test("one object's date in the future does not age the others", () => {
  const stray = { ...gateway(-hours(10)), metadata: { name: "other", namespace: "web" } };
  expect(openIn([gateway(minutes(10)), stray], "--fresh")).toEqual([]);
});

test("it says how long a resource may stay not ready", () => {
  expect(explained([gateway(minutes(10))], "--fresh")).toMatch(/look\s+again\s+when.*an\s+hour/s);
});
