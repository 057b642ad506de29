// Everything that happens to a whole fleet at once, and what each phase of it takes.
import { digest } from "../../../lib/core/digest.ts";
import { minutes, seconds } from "../../../lib/core/time.ts";
import { listClusters } from "../../../lib/diagnosis/fleet/clusters.ts";
import { listIncidents } from "../../../lib/incidents/list-incidents.ts";
import { runsOf } from "../../../lib/runbooks/runs-of.ts";
import { configSchema } from "../../../lib/runtime/config/schema.ts";
import { asking } from "../asking.ts";
import { missingSecret, readyFor } from "../happenings.ts";
import { CATALOG_RULE, catalogPod, stuck } from "../runbooks.ts";
import { START, script } from "../timeline.ts";
import { type Counts, countedDeployment } from "./deployment.ts";

const BETWEEN_HEARTBEATS = minutes(2);

const CONFIG = {
  clusters: [{ name: "prod-*", labels: { env: "prod" } }],
  pagers: [{ name: "on-call", type: "pagerduty" }],
  routes: [{ channel: "#fleet-alerts", pager: "on-call" }],
  // The story starts at 08:00.
  digest: { enabled: true, at: "09:00", timeZone: "UTC" },
  runbooks: [
    { ...CATALOG_RULE, mode: "approve", match: { ...CATALOG_RULE.match, cluster: "prod-*" } },
    { ...CATALOG_RULE, name: "on-trial", match: { ...CATALOG_RULE.match, cluster: "edge-*" } },
  ],
};

/** Half of each name is random, as an id in it would be, so a list of them packs badly. */
const nameOf = (n: number): string => `${n % 2 ? "prod" : "edge"}-eu-west-${1 + (n % 3)}-${digest(String(n), 16)}`;

const heartbeatOf = (cluster: string, n: number, at: number) => ({
  id: `${cluster} ${at}`,
  cluster,
  sentAt: at,
  signature: "trusted",
  body: JSON.stringify({
    fleetTriage: 1,
    observations: [],
    heartbeat: {
      cluster,
      at,
      mark: at,
      every: BETWEEN_HEARTBEATS,
      facts: { kubernetes: `v1.3${n % 4}.2`, platform: "aws", region: `eu-west-${1 + (n % 3)}`, arch: "amd64" },
      actions: ["delete-pod"],
      dropped: 0,
      forbidden: [],
    },
  }),
});

/** `onPhase` hears each phase's counts as it ends. */
export async function largeFleetStory(size: number, onPhase: (name: string, counts: Counts) => void) {
  const fleet = countedDeployment(configSchema.parse(CONFIG), START);
  const names = Array.from({ length: size }, (_, n) => nameOf(n));
  const happenings = script();
  /** Each cluster has its own place in a span. */
  const turnOf = (n: number, span: number): number => Math.floor((n / size) * span);
  const runUntil = (minute: number): Promise<void> => fleet.runUntil(START + minutes(minute));
  let isSilent = false;
  const beat = (from: number): void =>
    fleet.schedule(names.map((name, n) => heartbeatOf(name, n, from + turnOf(n, BETWEEN_HEARTBEATS))));
  beat(START);
  fleet.every(BETWEEN_HEARTBEATS, () => isSilent || beat(fleet.now()));

  function withinAMinute(minute: number, what): void {
    const signed = happenings.sent({ signed: true });
    for (const [n, name] of names.entries())
      signed.at(`${minutes(minute) + turnOf(n, seconds(60))}ms`, ...what(catalogPod(name)));
    fleet.schedule(happenings.take());
  }
  const phase = (name: string): void => onPhase(name, fleet.takeCounts());
  const typed = async (command: string): Promise<string> =>
    (await fleet.ask(`/triage ${command.split(" ")[0]}`, (ports) => asking({ ports }).type(command))).shown;
  const incidents = () => fleet.ask("triage incidents", ({ table, catalogue }) => listIncidents(table, catalogue));

  await runUntil(2);
  phase("all join");
  await runUntil(4);
  phase("idle");
  withinAMinute(4, stuck);
  await runUntil(10);
  phase("all fail");

  const [fault] = await incidents();
  const answers = {
    status: await typed("status"),
    why: await typed("why openshift-marketplace/partners"),
    open: await typed(`open ${fault.id}`),
    ack: await typed(`ack ${fault.id}`),
    silence: await typed("silence cluster=edge-* 1m while it is looked into"),
  };
  const clusters = await fleet.ask("triage clusters", ({ table }) => listClusters(table));
  const runs = await fleet.ask("triage runs", ({ table }) => runsOf(table));
  await runUntil(14);
  phase("people ask");

  withinAMinute(14, (pod) => [readyFor(pod, 0)]);
  await runUntil(22);
  phase("all recover");
  isSilent = true;
  // The last of them is overdue at minute 34, and a sweep raises about 2,500.
  await runUntil(40);
  isSilent = false;
  phase("all go silent");
  const whileSilent = await incidents();
  await runUntil(54);
  phase("all return");
  const atEnd = await incidents();

  withinAMinute(54, ({ cluster }) => [missingSecret(happenings.pod(cluster, `shop/cart`), `tls-${cluster}`)]);
  await runUntil(60);
  phase("each has a fault of its own");
  const scattered = await typed("status");
  await incidents();
  await runUntil(62);
  phase("people ask about those, and the digest is due");
  return {
    fault,
    answers: { ...answers, scattered },
    clusters,
    runs,
    whileSilent,
    atEnd,
    slack: fleet.slack(),
    pages: fleet.pages(),
  };
}
