import { jsonIn } from "../../../core/json.ts";
import { seconds } from "../../../core/time.ts";
import { type ApiAnswer, type Backend, refused } from "./api.ts";

export interface Upstream {
  token: string;
  /** Slack's own, unless given. */
  apiUrl?: string;
}

/** Passes calls on unchanged but for the token, so that the caller meets Slack's real answers. */
export function forwardingTo({ token, apiUrl = "https://slack.com/api/" }: Upstream): Backend {
  return async (method, args) => {
    try {
      const response = await fetch(`${apiUrl.replace(/\/$/, "")}/${method}`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}` },
        body: new URLSearchParams(args as Record<string, string>),
        redirect: "manual",
        signal: AbortSignal.timeout(seconds(10)),
      });
      const body = jsonIn(await response.text()) as ApiAnswer["body"] | undefined;
      const retryAfter = Number(response.headers.get("retry-after")) || undefined;
      const scopes = response.headers.get("x-oauth-scopes") ?? undefined;
      return { status: response.status, retryAfter, scopes, body: body ?? refused("fatal_error").body };
    } catch {
      // No answer from Slack is no answer to the caller.
      return undefined;
    }
  };
}
