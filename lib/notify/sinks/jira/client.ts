import * as z from "zod";
import { endpoint } from "../../../config/endpoint.ts";
import { text } from "../../../config/match-schema.ts";
import { cleanText } from "../../../core/text/clean.ts";
import { sentence } from "../../../core/text/words.ts";
import { seconds } from "../../../core/time.ts";
import { retryAfterIn, unanswered } from "../../../core/webhook/post-json.ts";
import { type PagerLink, pagerSettings } from "../pager.ts";
import type { SinkFailure } from "../sink.ts";

export const jiraSettings = pagerSettings("jira", {
  url: endpoint,
  project: z.string().regex(/^[A-Z][A-Z0-9_]{1,49}$/, 'must be the key of a project, such as "OPS"'),
  issueType: text.optional(),
  labels: z.array(z.string().regex(/^\S{1,255}$/, "may have no spaces")).optional(),
  fields: z.record(z.string(), z.unknown()).optional(),
  closeWith: text.optional(),
  reopenWith: text.optional(),
  ticketsPerHour: z.int().min(1).max(1000).optional(),
});

export type JiraSettings = z.output<typeof jiraSettings>;
export type JiraLink = PagerLink<JiraSettings>;

export const siteOf = ({ url }: JiraSettings): string => url.replace(/\/+$/, "");

/** Ends a step at its first failed request. The sink turns it into an answer. */
export class JiraFailure extends Error {
  constructor(
    readonly failure: SinkFailure,
    readonly status?: number,
  ) {
    super(failure.error);
  }
}

/** For `catch`: takes these statuses as an answer of nothing. */
export const allowing =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (error instanceof JiraFailure && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };

const complaints = z
  .object({ errorMessages: z.array(z.string()).catch([]), errors: z.record(z.string(), z.string()).catch({}) })
  .transform(({ errorMessages, errors }) => [...errorMessages, ...Object.entries(errors).map((one) => one.join(": "))])
  .catch([]);

async function failureOf(response: Response): Promise<SinkFailure> {
  const { status, headers } = response;
  const said = complaints.parse(await response.json().catch(() => undefined)).join("; ");
  const error = sentence([`http_${status}`, cleanText(said, 200)], ": ");
  if (status >= 500 || status === 408) return { ok: false, kind: "unknown", error };
  if (status !== 429 && status !== 409) return { ok: false, kind: "refused", error };
  return { ok: false, kind: "retry", error, retryAfter: retryAfterIn(headers) };
}

/** One request to version 3 of the API, such as `GET issue/1`. It follows no redirect, which would take the token along. */
export async function ask<Answer>(
  { settings, secret }: JiraLink,
  request: string,
  answer: z.ZodType<Answer>,
  body?: object,
): Promise<Answer> {
  const [method, path] = request.split(" ");
  try {
    const response = await fetch(`${siteOf(settings)}/rest/api/3/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Basic ${Buffer.from(secret.trim()).toString("base64")}`,
        accept: "application/json",
        "content-type": "application/json",
        "user-agent": "fleet-triage",
      },
      redirect: "manual",
      signal: AbortSignal.timeout(seconds(8)),
    });
    if (!response.ok) throw new JiraFailure(await failureOf(response), response.status);
    return answer.parse(response.status === 204 ? undefined : await response.json());
  } catch (thrown) {
    if (thrown instanceof JiraFailure) throw thrown;
    throw new JiraFailure(unanswered(thrown));
  }
}
