import { seconds } from "../time.ts";

export type SendResult =
  | { ok: true; status: number }
  /** It may or may not have arrived, and may be sent again, after `retryAfter` milliseconds if that is given. */
  | { ok: false; kind: "retry"; error: string; retryAfter?: number }
  /** The same request would fail again until a person changes something. */
  | { ok: false; kind: "refused"; error: string }
  /** The receiver has asked for no more. */
  | { ok: false; kind: "gone"; error: string };

export interface JsonPost {
  url: string;
  body: string;
  headers?: Record<string, string>;
  /** In milliseconds. */
  timeout?: number;
}

/** With these, a request never left this machine. */
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

/** What it means that `fetch` threw. Unless the request was never sent, it may have had its effect. */
export function unanswered(thrown: unknown): { ok: false; kind: "retry" | "unknown"; error: string } {
  const { name, cause } = thrown as Error & { cause?: NodeJS.ErrnoException };
  const error = name === "TimeoutError" ? "timeout" : (cause?.code ?? "no_answer");
  return { ok: false, kind: NEVER_SENT.includes(error) ? "retry" : "unknown", error };
}

export const retryAfterIn = (headers: Headers): number | undefined =>
  seconds(Number(headers.get("retry-after"))) || undefined;

function resultOf({ ok, status, headers }: Response): SendResult {
  if (ok) return { ok, status };
  const error = `http_${status}`;
  if (status === 410) return { ok, kind: "gone", error };
  if (status < 500 && status !== 408 && status !== 429) return { ok, kind: "refused", error };
  return { ok, kind: "retry", error, retryAfter: retryAfterIn(headers) };
}

/** One attempt. It never throws, and follows no redirect, which would take the body to another host. */
export async function postJson({ url, body, headers, timeout = seconds(5) }: JsonPost): Promise<SendResult> {
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", "user-agent": "fleet-triage", ...headers },
      redirect: "manual",
      signal: AbortSignal.timeout(timeout),
    });
    await response.body?.cancel();
    return resultOf(response);
  } catch (error) {
    return { ...unanswered(error), kind: "retry" };
  }
}
