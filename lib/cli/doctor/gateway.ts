import * as z from "zod";
import { bodyOf, connector, reasonOf } from "../../agent/http.ts";
import { proxyFor } from "../../agent/proxy.ts";
import { postToGateway } from "../../agent/send/transport.ts";
import { isLoopback } from "../../core/aws/loopback-client.ts";
import { encodeEnvelopes } from "../../intake/envelope.ts";
import { STORED_AT_ONCE } from "../../intake/gateway/handover.ts";
import { parseJson } from "../../intake/json-pieces.ts";
import { TEST_CLUSTER } from "../../intake/observation.ts";
import { FIRST, isRevoked, trustStore } from "../../intake/trust/generations.ts";
import { MASTER_SECRET, parseSecrets } from "../../intake/trust/master-secret.ts";
import { deriveToken } from "../../intake/trust/token.ts";
import { isInCluster } from "../../runbooks/actions/index.ts";
import { runbooksOf } from "../../runbooks/decisions/runbook.ts";
import type { Connection } from "../shared/connect.ts";
import { type Check, failed, passed, readLog, skipped, warned } from "./check.ts";

const NAME = "gateway";

/** Lambda's own refusals have neither form. */
const answerSchema = z.union([
  z.object({ accepted: z.literal(STORED_AT_ONCE.perRequest + 1) }),
  z.object({ error: z.string(), reason: z.string() }),
]);

/** Unlike `triage token`, this stores nothing. A secret that is missing or unusable has its own check. */
async function testToken({ parameters, table }: Connection): Promise<string | undefined> {
  const [secret] = parseSecrets(await parameters.require(MASTER_SECRET));
  const generations = (await trustStore(table).generations.get(TEST_CLUSTER)) ?? FIRST;
  return isRevoked(generations)
    ? undefined
    : deriveToken(secret, { cluster: TEST_CLUSTER, generation: generations.newest });
}

/** Routine Events, for which `ingest` stores nothing. They are too many for the gateway to take without the queue. */
function probe(now: number): string {
  const about = { cluster: TEST_CLUSTER, object: { kind: "TriageTest", name: "probe" } };
  const report = { warning: false, reason: "TriageProbe", message: "Probe", component: "triage-doctor", count: 1 };
  const event = { type: "event", ...about, ...report, firstSeen: now, lastSeen: now } as const;
  const events = Array.from({ length: STORED_AT_ONCE.perRequest + 1 }, (_, n) => ({ ...event, id: `probe-${n}` }));
  return `[${encodeEnvelopes(events).join(",")}]`;
}

async function post({ gatewayUrl, now }: Connection, token: string): Promise<{ status?: number; body: string }> {
  const url = new URL(gatewayUrl);
  const agent = await connector(url, isLoopback(url) ? undefined : proxyFor(url));
  try {
    const response = await postToGateway(url, agent, token, probe(now()));
    return { status: response.statusCode, body: await bodyOf(response) };
  } finally {
    agent.destroy();
  }
}

/** Agents collect their actions from the gateway, and nowhere else. */
function withoutGateway({ config }: Connection): Check {
  const detail = "its URL is switched off, so clusters must send to the queue";
  const idle = runbooksOf(config).filter(({ mode, action }) => mode !== "dry-run" && isInCluster(action));
  if (idle.length === 0) return skipped(NAME, detail);
  return warned(
    NAME,
    `${detail}, and no agent can run ${idle.map(({ name }) => name).join(", ")}`,
    "Use an action outside the cluster, such as a webhook, or deploy with `--param gatewayUrl=public`.",
  );
}

/** Posts to the gateway with the agent's own code. */
export async function checkGateway(stack: Connection): Promise<Check> {
  if (!stack.gatewayUrl) return withoutGateway(stack);
  const token = await testToken(stack).catch(() => undefined);
  const response = await post(stack, token ?? "none").catch(reasonOf);
  if (typeof response === "string") {
    const fix =
      "See that this machine can reach it, directly or through HTTPS_PROXY, and that the function URL exists.";
    return failed(NAME, `${stack.gatewayUrl} does not answer: ${response}`, fix);
  }

  const { status, body } = response;
  const answer = answerSchema.safeParse(parseJson(body)).data;
  if (!answer) {
    const fix =
      status === 403
        ? "Its URL is not public. Give the function back both permissions that the stack's template has, and see that no service control policy forbids it. If one does, deploy with `--param gatewayUrl=none`."
        : status === 429
          ? "Lambda has no instance free for it. See the concurrency check, and that the function's reserved concurrency is not 0."
          : readLog(NAME);
    return failed(NAME, `${status}, and not from the gateway's own code`, fix);
  }
  if ("accepted" in answer) return passed(NAME, "it accepts a cluster's token");
  if (!token && status === 401) return skipped(NAME, "it answers, but there is no token to try");
  return failed(NAME, `${status}: ${answer.reason}`, readLog(NAME));
}
