// The real pipeline code, with every port able to fail, on a virtual clock.

import type { WakeUp } from "../../../lib/core/ports.ts";
import { SELF_CHECK } from "../../../lib/core/self-check/rows.ts";
import { memoryTable } from "../../../lib/core/table/memory.ts";
import type { DueWorkItem, Table } from "../../../lib/core/table/table.ts";
import { minutes, seconds } from "../../../lib/core/time.ts";
import { partitionOf } from "../../../lib/core/work/partition.ts";
import { createCatalogue } from "../../../lib/diagnosis/causes/catalogue.ts";
import { ingestAtOnce } from "../../../lib/diagnosis/ingest/at-once.ts";
import { ingest } from "../../../lib/diagnosis/ingest/ingest.ts";
import { KINDS } from "../../../lib/diagnosis/kinds/index.ts";
import { listIncidents } from "../../../lib/incidents/list-incidents.ts";
import type { Action } from "../../../lib/intake/action.ts";
import { encodeResults } from "../../../lib/intake/envelope.ts";
import { createHandover, type HandOver } from "../../../lib/intake/gateway/handover.ts";
import type { Heartbeat } from "../../../lib/intake/heartbeat.ts";
import { decodeMessage } from "../../../lib/intake/message.ts";
import type { QueueMessage } from "../../../lib/intake/queue-message.ts";
import { noticeConfig } from "../../../lib/notify/notice-config.ts";
import { createPager } from "../../../lib/notify/sinks/index.ts";
import { handOut } from "../../../lib/runbooks/follow/action-queue.ts";
import { runsOf } from "../../../lib/runbooks/runs-of.ts";
import { defaultConfig } from "../../../lib/runtime/config/schema.ts";
import { gatewayParts } from "../../../lib/runtime/gateway.ts";
import { ingestParts } from "../../../lib/runtime/ingest.ts";
import type { FleetPorts } from "../../../lib/runtime/simulation/simulation.ts";
import { sweep } from "../../../lib/runtime/sweep.ts";
import { work, workerParts } from "../../../lib/runtime/work.ts";
import { START } from "../timeline.ts";
import { agenda, STEP } from "./agenda.ts";
import { dice as seeded } from "./dice.ts";
import { type FaultPlan, isWithin } from "./fault-windows.ts";
import { type Hazards, invocation, isInjected } from "./invocation.ts";
import { type Act, jobServer, pagerDuty } from "./outside.ts";
import { type Attempt, requestFor, send } from "./people.ts";
import { configOf } from "./setup.ts";
import { CREDENTIAL, type Deed, type Story } from "./truth.ts";
import { LEASE, LONGEST_DELAY } from "./waits.ts";
import { workspace } from "./workspace.ts";

export type Ports = FleetPorts;

type Handler<T> = (ports: Ports, handOver: HandOver) => Promise<T>;

export interface Meddling {
  /** Plants a bug in each process, to show that the simulation notices. */
  sabotage?: (ports: Ports) => Partial<Ports>;
  stops?: Hazards["stops"];
}

const REDELIVERY = { events: seconds(30), work: minutes(6) };
const catalogue = createCatalogue(defaultConfig());
const pager = createPager(async () => "0123456789abcdef0123456789abcdef");
const ignore = () => undefined;

/** The work item of the cluster that a message reports on. A tick, a result or a bare heartbeat has none. */
const workItemFor = ({ cluster, body }: QueueMessage) =>
  cluster && !body.includes('"observations":[]') ? partitionOf("cluster", cluster) : undefined;

export async function runWorld(
  { messages, setup, deeds, outages, end }: Story,
  faultPlan: FaultPlan,
  { sabotage, stops }: Meddling = {},
) {
  const dice = seeded(faultPlan.seed + 0.5e9);
  const clock = agenda(START - minutes(1));
  const { now } = clock;
  let tokens = 0;
  let rate = { at: 0, value: 0 };
  function fails(times = 1) {
    if (rate.at !== now()) rate = { at: now(), value: isWithin(faultPlan.windows, now()) ? faultPlan.rate : 0 };
    return rate.value > 0 && dice.chance(rate.value * times);
  }

  /** What delays nothing for long happens between fault windows too. */
  const mishap = (chance: number) => faultPlan.rate > 0 && dice.chance(chance);

  const table = memoryTable();
  const acts: Act[] = [];
  const isDown = (sink: string) => () =>
    isWithin(
      outages.filter(({ of }) => of === sink),
      now(),
    );
  const { slack, said } = workspace(() => fails(5), isDown("slack"), now);
  const { fetch, alerts, bodies } = pagerDuty(() => fails(0.3 / faultPlan.rate), isDown("pager"), now);
  const runner = jobServer(() => mishap(0.25), acts, now);
  let staleIndex: DueWorkItem[] = [];
  async function due(before: number) {
    if (!fails(10)) staleIndex = await table.due(before);
    return staleIndex;
  }

  /** The rows that held a credential, even for a moment. */
  const leakyRows = new Set<string>();
  /** The kinds of row. */
  const written = new Set<string>();
  const hasCredential = messages.some(({ body }) => body.includes(CREDENTIAL));
  function put(...call: Parameters<Table["put"]>) {
    const [{ partition, sort, value }] = call;
    written.add(sort.split("#")[0]);
    if (hasCredential && JSON.stringify(value)?.includes(CREDENTIAL)) leakyRows.add(`${partition} ${sort}`);
    return table.put(...call);
  }

  let config = configOf(setup);
  if (setup.deploy) clock.at(setup.deploy.at, () => (config = configOf(setup, setup.deploy.change)));

  /** An error that was not injected is a bug, even if a retry gets past it. */
  const surprises: unknown[] = [];
  const note = (error: unknown) => void (error instanceof Error && !isInjected(error) && surprises.push(error));

  /** A Lambda's sandbox: it has its own clock, and keeps what it remembers until it dies. */
  function startProcess() {
    let timeoutAt = 0;
    let skew = 0;
    const { faulty, faultyPort, isDead } = invocation(dice, fails, {
      stall() {
        if (fails()) return clock.sleep(seconds(dice.between(1, 65)));
        return mishap(0.03) ? clock.sleep() : undefined;
      },
      stops: (name, side) => now() >= timeoutAt || (stops?.(name, side) ?? false),
    });
    const ports: Ports = {
      ...ingestParts(),
      ...workerParts(),
      config,
      catalogue,
      table: faultyPort({ ...table, due, put, release }),
      slack: faultyPort(slack, { throws: false }),
      runner: faultyPort(runner, { throws: false }),
      pager: faulty("page", pager, { throws: false }),
      wake: faulty("wake", async (wakeUps) => wakeUps.forEach(queueWakeUp)),
      sendEvent: faulty("send", async (body) => queueEvent({ id: `tick-${++tokens}`, body, sentAt: now() })),
      verify: async () => ({ signed: true }),
      now: () => now() + skew,
      deadline: () => timeoutAt + skew,
      token: () => `token-${++tokens}`,
      log: { info: ignore, warn: ignore, error: (_, fields) => note(fields?.error) },
    };
    const own = { ...ports, ...sabotage?.(ports) };
    const handOver = createHandover({
      ...own,
      enqueue: faulty("send", async (messages) => {
        for (const message of messages) queueEvent({ ...message, id: `queued-${++tokens}`, sentAt: now() });
      }),
      store: (message) => ingestAtOnce(own, message),
      isIngestBehind: gatewayParts(own, async () => config).isIngestBehind,
      inTime: (step) => Promise.race([step, clock.sleep(STEP).then(() => Promise.reject(new Error("no answer")))]),
      log: { ...own.log, warn: (_, { error }) => error.message === "no answer" || note(error) },
    });
    async function run<T>(handler: Handler<T>) {
      timeoutAt = now() + LEASE;
      skew = fails(10) ? dice.between(-2000, 2000) : 0;
      const answer = await handler(own, handOver).then((value) => ({ value }), note);
      return isDead() ? undefined : answer;
    }
    return { run, isDead, isOutdated: () => ports.config !== config };
  }

  /** Runs each call on a warm process if one is free. Answers with nothing if the handler threw or died. */
  function lambda() {
    let free: ReturnType<typeof startProcess>[] = [];
    return async <T>(handler: Handler<T>) => {
      free = free.filter((process) => !process.isOutdated());
      const process = free.splice(dice.between(0, free.length - 1), 1)[0] ?? startProcess();
      const answer = await process.run(handler);
      if (!process.isDead()) free.push(process);
      return answer;
    };
  }
  const functions = { gateway: lambda(), ingest: lambda(), work: lambda(), sweep: lambda() };

  /** A queue delivers at least once, and not in order. */
  function enqueue(at: number, deliver: () => unknown) {
    clock.at(at + (fails(10) ? dice.between(1, LONGEST_DELAY) : 0), deliver);
    if (fails(10)) clock.at(at + seconds(dice.between(0, 600)), deliver);
  }

  let batch: QueueMessage[] = [];

  async function ingestBatch(some: QueueMessage[]) {
    const failed = await functions.ingest((ports) => ingest(ports, some));
    for (const message of some) {
      if (failed?.value.includes(message.id) ?? true) clock.at(now() + REDELIVERY.events, () => receive(message));
    }
  }

  function receive(message: QueueMessage) {
    if (batch.length > 0 && dice.chance(0.5)) return void batch.push(message);
    const own = [message];
    batch = own;
    clock.at(now(), () => {
      batch = [];
      return ingestBatch(own);
    });
  }

  /** By cluster: reports that wait until a worker is about to give its work item back. That race can lose a wake-up. */
  const lurking = new Map<string, QueueMessage[]>();

  function pounce(partition: string) {
    const messages = lurking.get(partition);
    lurking.delete(partition);
    if (messages) clock.at(now(), () => ingestBatch(messages));
  }

  async function release(...call: Parameters<Table["release"]>) {
    const [{ partition }] = call;
    if (lurking.has(partition)) {
      pounce(partition);
      await clock.sleep();
      if (dice.chance(0.7)) await clock.sleep();
    }
    return table.release(...call);
  }

  function queueEvent(message: QueueMessage) {
    const partition = workItemFor(message);
    if (partition && lurking.has(partition)) return void lurking.get(partition).push(message);
    if (!partition || !mishap(0.2)) return enqueue(now(), () => receive(message));
    lurking.set(partition, [message]);
    clock.at(now() + seconds(30), () => pounce(partition));
    clock.at(now(), () => assessSoon(partition));
  }

  async function assessSoon(partition: string) {
    await table.enqueue(partition, `extra-${++tokens}`, now());
    queueWakeUp({ partition, delaySeconds: 0 });
  }

  async function wakeWorker(partition: string) {
    const done = await functions.work((ports) => noticeConfig(ports).then(() => work(ports, partition)));
    if (!done) clock.at(now() + REDELIVERY.work, () => wakeWorker(partition));
  }

  function queueWakeUp({ partition, delaySeconds }: WakeUp) {
    if (!fails(5)) enqueue(now() + Math.max(STEP, seconds(delaySeconds)), () => wakeWorker(partition));
  }

  /** The agent does all that it is handed, so a second hand-over would be a second act. */
  function act(cluster: string, { id, runbook, object }: Action) {
    acts.push({ run: id, runbook, uid: object.uid, at: now() });
    const [body] = encodeResults([{ id, outcome: "done" }]);
    queueEvent({ id: `result-${++tokens}`, body, sentAt: now(), cluster, signature: "trusted" });
  }

  /** The gateway's answer may never reach the agent. */
  async function collectActions(heartbeat: Heartbeat) {
    const handed = await functions.gateway((ports) => handOut(ports, heartbeat));
    if (handed?.value.length && mishap(0.1)) return;
    for (const action of handed?.value ?? []) act(heartbeat.cluster, action);
  }

  /** A schedule can fire twice, as a request can be sent twice. Neither is tried again. */
  const onceOrTwice = (task: () => Promise<unknown>) => (fails(10) ? Promise.all([task(), task()]) : task());

  const caughtUp = new Set<string>();
  /** An agent sends again what got no answer. After a few tries it gets through, so that the wait has a limit. */
  async function throughGateway(message: QueueMessage, tries = 3) {
    if (tries === 0) return queueEvent(message);
    const { body, cluster, sentAt } = message;
    const reading = decodeMessage(body, { cluster, now: sentAt, kinds: KINDS });
    const request = { cluster, rounds: [[message]], reading, caughtUp: caughtUp.delete(cluster) };
    const answer = await Promise.race([functions.gateway((_, handOver) => handOver(request)), clock.sleep(2 * STEP)]);
    if (!answer) return throughGateway(message, tries - 1);
    if (answer.value) caughtUp.add(cluster);
  }

  /** In the other worlds, agents write straight to the queue. */
  const hasGateway = faultPlan.seed % 2 === 0;
  for (const { heartbeat, ...message } of messages) {
    clock.at(message.sentAt, () => {
      const sent = hasGateway && message.signature ? throughGateway(message) : queueEvent(message);
      return Promise.all([sent, heartbeat && onceOrTwice(() => collectActions(heartbeat))]);
    });
  }
  for (let at = START; at < end; at += minutes(1))
    clock.at(at, () => onceOrTwice(() => functions.sweep((ports) => sweep(ports))));

  // A deployed sweep's self-check runs a worker every minute, which would be slow here.
  if (setup.deploy) clock.at(setup.deploy.at + minutes(9), () => wakeWorker(SELF_CHECK));

  const attempts: Attempt[] = [];
  /** A person whose request fails tries again a minute later. */
  async function attempt(deed: Deed) {
    const request = requestFor(deed, said);
    if (!request || isDown("slack")()) return;
    const at = now();
    const worked = (await functions.work((ports) => send(ports, request)))?.value ?? false;
    attempts.push({ ...deed, at, endedAt: now(), worked });
    if (!worked && now() < deed.at + minutes(5)) clock.at(now() + minutes(1), () => attempt(deed));
  }
  for (const deed of deeds) clock.at(deed.at, () => attempt(deed));

  // The real PagerDuty client runs, so that what rings is decided by what is on the wire.
  const realFetch = globalThis.fetch;
  globalThis.fetch = fetch as never;
  await clock.runUntil(end).finally(() => {
    globalThis.fetch = realFetch;
  });
  const [incidents, runs] = await Promise.all([listIncidents(table, catalogue), runsOf(table)]);
  return { incidents, runs, said, alerts, pagerBodies: bodies, leakyRows, written, acts, attempts, surprises };
}

export type Outcome = Awaited<ReturnType<typeof runWorld>>;
