import * as z from "zod";

/** A call's arguments as a form carries them: `blocks` and `metadata` are JSON. */
export type Arguments = Record<string, string | undefined>;

export interface ApiAnswer {
  status: number;
  /** In seconds. */
  retryAfter?: number;
  /** The token's scopes, joined by commas. */
  scopes?: string;
  body: { ok: boolean; [field: string]: unknown };
}

/** Whatever answers Web API calls behind the server. Nothing means that the answer was lost. */
export type Backend = (method: string, args: Arguments) => Promise<ApiAnswer | undefined> | ApiAnswer;

export const accepted = (fields: object): ApiAnswer => ({ status: 200, body: { ok: true, ...fields } });

export const refused = (error: string, detail?: string): ApiAnswer => ({
  status: 200,
  body: { ok: false, error, ...(detail && { response_metadata: { messages: [`[ERROR] ${detail}`] } }) },
});

export const rateLimited = (retryAfter: number): ApiAnswer => ({ ...refused("ratelimited"), status: 429, retryAfter });

export const isTrue = (flag: string | undefined): boolean => flag === "true" || flag === "1";

export const metadataSchema = z.object({
  event_type: z.string().min(1),
  event_payload: z.record(z.string(), z.unknown()),
});
export type MessageMetadata = z.infer<typeof metadataSchema>;
