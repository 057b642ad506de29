import { readFile } from "node:fs/promises";
import type { Agent, IncomingMessage } from "node:http";
import { gzipSync } from "node:zlib";
import { InputError } from "../../core/input-error.ts";
import { seconds } from "../../core/time.ts";
import { type Fields, fieldsOf } from "../../intake/fields.ts";
import { CAUGHT_UP } from "../../intake/heartbeat.ts";
import { clusterOfToken } from "../../intake/trust/token.ts";
import { bodyOf, connector, reasonOf, request, throwUnlessOk } from "../http.ts";

/** A way out of the cluster. */
export interface Transport {
  /** Resolves once the message is safe, with what the cloud had to say. `caughtUp` repeats its last answer. */
  send(body: string, caughtUp?: boolean): Promise<Fields>;
  /** Nothing answers, so it never brings an action. */
  oneWay?: boolean;
  close(): void;
}

export type TokenSource = () => Promise<string>;

/** A file is read for every request, so that a rotated Secret takes effect without a restart. */
export function tokenSource(file: string | undefined, value: string | undefined): TokenSource | undefined {
  if (!file && !value) return undefined;
  return async () => {
    const read = (path: string): Promise<string> =>
      readFile(path, "utf8").catch((error: unknown) => {
        throw new InputError(`cannot read the token file: ${reasonOf(error)}`);
      });
    const token = (file ? await read(file) : (value ?? "")).trim();
    if (clusterOfToken(token)) return token;
    throw new InputError(`${file ?? "TRIAGE_TOKEN"} does not hold a cluster's token; triage token CLUSTER prints one`);
  };
}

/** Resolves with the answer's head, whatever its status. */
export function postToGateway(
  url: URL,
  agent: Agent,
  token: string,
  text: string,
  caughtUp = false,
): Promise<IncomingMessage> {
  const headers = {
    Authorization: `Bearer ${token}`,
    // A function URL hands over a body of a text type as a string, which destroys gzip.
    "Content-Type": "application/gzip",
    "Content-Encoding": "gzip",
    ...(caughtUp && { [CAUGHT_UP]: "true" }),
  };
  return request(url, { method: "POST", agent, headers, body: gzipSync(text), deadline: seconds(30) });
}

export async function gatewayTransport(url: URL, token: TokenSource, proxy: string | undefined): Promise<Transport> {
  const agent = await connector(url, proxy);
  return {
    async send(text, caughtUp) {
      const response = await postToGateway(url, agent, await token(), text, caughtUp);
      await throwUnlessOk(response);
      const answer = await bodyOf(response);
      // A captive portal or a wrong address answers 200 too.
      if (!answer.startsWith("{")) throw new Error(`${url.host} answered, but not as the gateway does`);
      return fieldsOf(JSON.parse(answer));
    },
    close: () => agent.destroy(),
  };
}
