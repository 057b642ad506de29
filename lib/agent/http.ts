import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import { gunzipSync } from "node:zlib";
import { ZodError } from "zod";

export class HttpError extends Error {
  override name = "HttpError";

  constructor(
    readonly status: number,
    detail: string,
    /** How long the server asked us to wait. */
    readonly retryAfter = 0,
  ) {
    super(`${status} ${http.STATUS_CODES[status] ?? "error"}${detail && `: ${detail}`}`);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof HttpError && statuses.includes(error.status);

export function reasonOf(error: unknown): string {
  // A name with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError && !error.message) return reasonOf(error.errors[0]);
  const [issue] = error instanceof ZodError ? error.issues : [];
  if (issue) return [issue.path.join("."), issue.message].filter(Boolean).join(": ");
  return error instanceof Error ? error.message.trim() : String(error);
}

/** Keeps connections open, through a proxy if one is given. */
export async function connector(url: URL, proxy: string | undefined): Promise<http.Agent> {
  const options = { keepAlive: true };
  if (!proxy) return url.protocol === "https:" ? new https.Agent(options) : new http.Agent(options);
  const { HttpsProxyAgent, SocksProxyAgent } = await import("./proxy-agents.ts");
  return proxy.startsWith("socks") ? new SocksProxyAgent(proxy, options) : new HttpsProxyAgent(proxy, options);
}

export interface Request extends Omit<https.RequestOptions, "timeout"> {
  body?: Buffer;
  /** For the whole exchange, the answer's body included. */
  deadline: number;
}

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

/** Inside a proxy's tunnel, the certificate of a bare address would be checked against `localhost`. */
const identityCheck = (url: URL, servername: string | undefined): https.RequestOptions =>
  isIP(hostOf(url)) && !servername ? { checkServerIdentity: (_, cert) => checkServerIdentity(hostOf(url), cert) } : {};

/** Resolves with the answer's head, whatever its status. */
export function request(url: URL, { body, deadline, ...options }: Request): Promise<IncomingMessage> {
  const checked = { ...options, ...identityCheck(url, options.servername) };
  return new Promise((resolve, reject) => {
    let answer: IncomingMessage | undefined;
    const outgoing = (url.protocol === "https:" ? https : http).request(url, checked, (response) => {
      answer = response;
      resolve(response);
    });
    const timer = setTimeout(() => {
      const error = new Error(`no answer from ${url.host} in ${Math.round(deadline / 1000)} s`);
      (answer ?? outgoing).destroy(error);
      // A request that still waits for a proxy's tunnel has no socket to fail on.
      reject(error);
    }, deadline).unref();
    outgoing.on("close", () => clearTimeout(timer));
    outgoing.on("error", reject).end(body);
  });
}

export async function bodyOf(response: IncomingMessage): Promise<string> {
  const bytes = Buffer.concat(await response.toArray());
  return (response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes).toString();
}

function detailIn(body: string): string {
  try {
    const { message, error, reason } = JSON.parse(body);
    return String(message ?? reason ?? error ?? "");
  } catch {
    return body.startsWith("<") ? "" : body.trim();
  }
}

export async function throwUnlessOk(response: IncomingMessage): Promise<void> {
  const { statusCode = 0, headers } = response;
  if (statusCode >= 200 && statusCode < 300) return;
  const detail = detailIn(await bodyOf(response).catch(() => "")).slice(0, 300);
  throw new HttpError(statusCode, detail, (Number(headers["retry-after"]) || 0) * 1000);
}
