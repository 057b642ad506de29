// A table and its queues as the first release left them. If this fails, mend the code: the samples never change.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { minutes } from "../../lib/core/time.ts";
import { ingest } from "../../lib/diagnosis/ingest/ingest.ts";
import { listIncidents, listOpenIncidents } from "../../lib/incidents/list-incidents.ts";
import { encodeEnvelopes } from "../../lib/intake/envelope.ts";
import { rejectedStore } from "../../lib/intake/rejected-rows.ts";
import { signMessage } from "../../lib/intake/trust/signature.ts";
import { deriveToken } from "../../lib/intake/trust/token.ts";
import { createVerifier } from "../../lib/intake/trust/verifier.ts";
import { listSilences } from "../../lib/notify/silences.ts";
import { runbookStatuses } from "../../lib/runbooks/control.ts";
import { runsOf } from "../../lib/runbooks/runs-of.ts";
import { forEachPartition } from "../../lib/runtime/aws/batches.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { answerAll } from "../../lib/runtime/interact/answer.ts";
import { simulation } from "../../lib/runtime/simulation/simulation.ts";
import { sampleTable } from "../support/sample-table.ts";

const sample = (name: string) => readFileSync(new URL(`../samples/format-1/${name}`, import.meta.url), "utf8");
const { capturedAt, masterSecret, config, queues } = JSON.parse(sample("stack.json"));

async function opened() {
  const table = await sampleTable("format-1");
  const { verify } = createVerifier({
    table,
    readMasterSecret: async () => masterSecret,
    now: () => Date.parse(capturedAt),
  });
  const paged: string[] = [];
  const errors: string[] = [];
  const fleet = simulation(configSchema.parse(config), Date.parse(capturedAt), {
    table,
    verify,
    token: () => crypto.randomUUID(),
    log: { info() {}, warn() {}, error: (message) => errors.push(message) },
    async pager(_, { event }) {
      paged.push(event);
      return { ok: true };
    },
  });
  const incidents = async () =>
    (await listIncidents(table, fleet.ports.catalogue))
      .map(({ status, cause, clusters, workloads, occurrences }) =>
        [status, cause, clusters, ...workloads, occurrences].join(" "),
      )
      .sort();
  return { ...fleet, incidents, paged, errors };
}

test("what a table of version 1 holds can be listed", async () => {
  const { ports, incidents } = await opened();
  expect(await incidents()).toEqual([
    "open cluster.silent west 0",
    "open image.not-found east billing/ledger 15",
    "open image.not-found east tools/mail 6",
    "open image.not-found east tools/search 5",
    "open volume.secret-missing east shop/cart 9",
    "resolved volume.secret-missing east shop/cart 4",
    "resolved volume.service-account-missing east openshift-marketplace/partners 8",
  ]);
  expect(await listOpenIncidents(ports.table, ports.catalogue)).toHaveLength(5);
  expect(await listSilences(ports)).toMatchObject([
    { match: { cause: "probe.*" }, reason: "probes are being retuned" },
  ]);
  expect(await runsOf(ports.table)).toMatchObject([{ runbook: "recreate-catalog-pod", outcome: "fixed" }]);
  expect(await runbookStatuses(ports)).toMatchObject([{ name: "recreate-catalog-pod", state: "paused" }]);
  expect(await rejectedStore(ports.table).records.all()).toMatchObject([{ message: "garbled", body: "{not json" }]);
});

test("the pipeline takes the queues' messages and runs on, posting and paging nothing a second time", async () => {
  const { ports, runUntil, slack, incidents, paged, errors } = await opened();
  expect(await ingest(ports, queues.events)).toEqual([]);
  expect((await rejectedStore(ports.table).records.all()).map(({ message }) => message)).toEqual(["garbled", "unread"]);

  const answers: string[] = [];
  const reply = async (_: string, answer: object) => void answers.push(JSON.stringify(answer));
  await answerAll({ ...ports, reply, directory: {} }, queues.work);
  expect(answers).toContainEqual(expect.stringContaining("probes are being retuned"));
  const woken: string[] = [];
  await forEachPartition(ports, queues.work, async (partition) => void woken.push(partition));
  expect(woken).toEqual(["cluster#east"]);

  const token = deriveToken(masterSecret, { cluster: "east", generation: 2 });
  for (let minute = 1; minute <= 12; minute++) {
    await runUntil(ports.now() + minutes(1));
    const at = ports.now();
    const [body] = encodeEnvelopes([], { cluster: "east", at, mark: at, facts: {}, dropped: 0, forbidden: [] });
    await ingest(ports, [
      { id: `beat-${minute}`, body, sentAt: at, cluster: "east", signature: signMessage(token, body) },
    ]);
  }

  expect(errors).toEqual([]);
  expect(await incidents()).toEqual(
    expect.arrayContaining([
      "open cluster.silent west 0",
      "open image.not-found east,north billing/ledger 16",
      "resolved volume.secret-missing east shop/cart 9",
    ]),
  );
  expect(slack().filter(({ kind }) => kind === "post")).toEqual([]);
  expect(slack().filter(({ kind, text }) => kind === "reply" && /^Resolved/.test(text))).toMatchObject([
    { channel: "#shop", thread: "1777890245.000007" },
  ]);
  expect(JSON.stringify(slack().filter(({ text }) => text.includes("stopped reporting")))).toMatch(/acknowledged/i);
  expect(paged).toEqual(["resolved"]);
});
