import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } from "@slack/web-api";
import { messageOf } from "../../../core/error-message.ts";
import { seconds } from "../../../core/time.ts";
import { unanswered } from "../../../core/webhook/post-json.ts";
import type { SinkFailure } from "../sink.ts";
import { RATE_LIMITED } from "./port.ts";

const MAY_HAVE_HAPPENED = new Set(["fatal_error", "internal_error", "request_timeout"]);
const PASSING = new Set([
  RATE_LIMITED,
  "rate_limited",
  "service_unavailable",
  "team_added_to_org",
  "org_login_required",
  "update_failed",
]);
const GONE = new Set([
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
  "thread_not_found",
  "cannot_reply_to_message",
  "restricted_action_thread_locked",
]);

function platformFailure({ data }: WebAPIPlatformError): SinkFailure {
  const { error } = data;
  // The SDK reports a body that is not JSON, such as a proxy's error page, as if it were an error code.
  if (!/^\w+$/.test(error ?? "")) return { ok: false, kind: "unknown", error: "unreadable_answer" };
  if (MAY_HAVE_HAPPENED.has(error)) return { ok: false, kind: "unknown", error };
  if (PASSING.has(error)) return { ok: false, kind: "retry", error };
  return { ok: false, kind: GONE.has(error) ? "gone" : "refused", error };
}

/** What a thrown error says about the call. When in doubt it is `unknown`, which never leads to a second post. */
export function failureOf(error: unknown): SinkFailure {
  if (error instanceof WebAPIPlatformError) return platformFailure(error);
  if (error instanceof WebAPIRequestError) return unanswered(error.original);
  if (error instanceof WebAPIRateLimitedError) {
    return { ok: false, kind: "retry", error: RATE_LIMITED, retryAfter: seconds(error.retryAfter) };
  }
  if (error instanceof WebAPIHTTPError) {
    const kind = error.statusCode >= 500 || error.statusCode === 408 ? "unknown" : "refused";
    return { ok: false, kind, error: `http_${error.statusCode}` };
  }
  return { ok: false, kind: "unknown", error: messageOf(error) };
}
