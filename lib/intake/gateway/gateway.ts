import { type HttpRequest, type HttpResponse, jsonResponse } from "../../core/aws/http.ts";
import type { Count } from "../../core/metrics.ts";
import type { Action } from "../action.ts";
import { CAUGHT_UP, type Heartbeat } from "../heartbeat.ts";
import type { Kinds } from "../objects/kinds.ts";
import { signMessage } from "../trust/signature.ts";
import { clusterOfToken } from "../trust/token.ts";
import type { Verifier } from "../trust/verifier.ts";
import { createAllowances, RATE } from "./allowance.ts";
import { textOfBody } from "./body.ts";
import { type Decoded, decodeBody, reasonOf } from "./decode.ts";
import { createHandover, type HandoverPorts } from "./handover.ts";
import { messagesOf } from "./messages.ts";
import { RequestRefusal } from "./refusal.ts";

export interface GatewayPorts extends HandoverPorts {
  kinds: Kinds;
  authenticate: Verifier["authenticate"];
  /** The actions that wait for the agent whose heartbeat this is. Each is given once. */
  handOut(heartbeat: Heartbeat): Promise<Action[]>;
  /** The config's own. Agents are told what these match, since they hold back routine Events. */
  causes?(): Promise<{ match: object }[]>;
}

/** Text that holds few records still takes time to read, so this much of it counts as one. */
const BYTES_PER_RECORD = 16 * 1024;

/** Answers 200 only once all that a request holds is stored or queued. Never throws. */
export function createGateway(ports: GatewayPorts): (request: HttpRequest, count?: Count) => Promise<HttpResponse> {
  const { now, log, kinds } = ports;
  const allowances = createAllowances(now, RATE);
  const handOver = createHandover(ports);

  async function orUnavailable<T>(reason: string, step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      log.error(reason, { error });
      throw new RequestRefusal("unavailable", `${reason}; send it again`, { "retry-after": "5" });
    }
  }

  async function admit(method: string, token: string | undefined): Promise<{ cluster: string; token: string }> {
    if (method !== "POST")
      throw new RequestRefusal("method-not-allowed", "the gateway takes only POST", { allow: "POST" });
    if (!token) throw unauthorized("the request has no `Authorization: Bearer TOKEN` header");
    const sender = await orUnavailable("the keys that check tokens cannot be read", ports.authenticate(token));
    if ("reason" in sender) throw unauthorized(sender.reason);
    const wait = allowances.secondsToWait(sender.cluster);
    if (wait === 0) return { ...sender, token };
    const reason = `${sender.cluster} is sending more than ${RATE.perSecond} records a second; wait ${wait} s`;
    throw new RequestRefusal("too-fast", reason, { "retry-after": String(wait) });
  }

  function read(request: HttpRequest, cluster: string, token: string): Decoded {
    allowances.spend(cluster, 1 + request.body.length / BYTES_PER_RECORD);
    // A sender's own error message may quote its token.
    const text = textOfBody(request).replaceAll(token, "***");
    const decoded = decodeBody(text, { cluster, now: now(), kinds });
    allowances.spend(cluster, decoded.observations.length + decoded.rejected.length + text.length / BYTES_PER_RECORD);
    if (decoded.understood) return decoded;
    throw new RequestRefusal("unreadable", `nothing in the body can be read: ${reasonOf(decoded.rejected)}`);
  }

  /** The heartbeat is safe by now, so a failure here only leaves the actions for the next one. */
  async function actionsFor({ heartbeats }: Decoded, cluster: string): Promise<Action[] | undefined> {
    const heartbeat = heartbeats?.at(-1);
    if (!heartbeat) return undefined;
    try {
      const actions = await ports.handOut({ ...heartbeat, cluster });
      return actions.length > 0 ? actions : undefined;
    } catch (error) {
      log.error("could not hand out actions", { cluster, error });
      return undefined;
    }
  }

  async function accept(request: HttpRequest, cluster: string, token: string, count?: Count): Promise<object> {
    const decoded = read(request, cluster, token);
    const causes = decoded.heartbeats?.length ? ports.causes?.() : undefined;
    const wanted = causes
      ? (await orUnavailable("the config cannot be read", causes)).flatMap(({ match }) => match)
      : [];
    const rounds = messagesOf(decoded, cluster).map((bodies) =>
      bodies.map((body) => ({ body, cluster, signature: signMessage(token, body) })),
    );
    const handed = handOver({ cluster, rounds, reading: decoded, caughtUp: CAUGHT_UP in request.headers }, count);
    const caughtUp = await orUnavailable("the queue did not take all of the body", handed);
    const { observations, rejected } = decoded;
    const reason = rejected.length > 0 ? reasonOf(rejected) : undefined;
    return {
      cluster,
      accepted: observations.length,
      rejected: rejected.length,
      reason,
      caughtUp: caughtUp || undefined,
      wanted: wanted.length > 0 ? wanted : undefined,
      actions: await actionsFor(decoded, cluster),
    };
  }

  return async (request, count) => {
    const given = /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? "")?.[1];
    try {
      const { cluster, token } = await admit(request.method, given);
      return jsonResponse(200, await accept(request, cluster, token, count));
    } catch (error) {
      if (!(error instanceof RequestRefusal)) log.error("the gateway failed", { error });
      const { status, code, message, headers } =
        error instanceof RequestRefusal
          ? error
          : new RequestRefusal("unavailable", "the gateway failed; its log says why");
      const claims = given && clusterOfToken(given);
      // An exporter drops what is refused and has no heartbeat to be missed, so nothing else would show the loss.
      if (claims && status < 500 && code !== "too-fast") count?.("RefusedRequests", 1);
      log.warn("refused a request", { status, reason: message, claims });
      const isRetried = code === "too-fast" && isFromAlertmanager(request);
      return jsonResponse(isRetried ? 503 : status, { error: code, reason: message }, headers);
    }
  };
}

/** It retries a 5xx, and drops what gets a 429. */
const isFromAlertmanager = ({ headers, body }: HttpRequest): boolean =>
  /^Alertmanager\//.test(headers["user-agent"] ?? "") || body.includes('"alertname"');

const unauthorized = (reason: string): RequestRefusal =>
  new RequestRefusal("unauthorized", reason, { "www-authenticate": "Bearer" });
