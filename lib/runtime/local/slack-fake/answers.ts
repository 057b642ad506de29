import { randomUUID } from "node:crypto";
import * as z from "zod";
import { iso, minutes } from "../../../core/time.ts";
import type { SlackEntry } from "../../../notify/sinks/slack/port.ts";
import { type ApiAnswer, accepted, refused } from "./api.ts";
import { blocksProblem } from "./block-kit.ts";

/** An answer to a click or a command. An `edit` replaces the message with the same `ts`. */
export interface AnswerEntry extends SlackEntry {
  /** The request that it answers. */
  trigger: string;
  /** The name of the one person who sees it. Absent when the whole channel does. */
  privateTo?: string;
}

export interface Asker {
  trigger: string;
  user: string;
  channel: string;
  /** The message that was clicked. */
  source?: SlackEntry & { privateTo?: string };
}

export type Answers = ReturnType<typeof createAnswers>;

const USES = 5;
const LIFETIME = minutes(30);

const bodySchema = z.object({
  text: z.string().default(""),
  blocks: z.array(z.looseObject({})).default([]),
  response_type: z.enum(["ephemeral", "in_channel"]).default("ephemeral"),
  replace_original: z.boolean().optional(),
});

export const RESPONSE_PATH = /^\/(?:actions|commands)\//;

export function createAnswers(now: () => number) {
  const open = new Map<string, Asker & { until: number; uses: number }>();
  const entries: AnswerEntry[] = [];
  const failed = (status: number, error: string): ApiAnswer => ({ ...refused(error), status });

  return {
    /** The path of a new response URL. */
    open(asker: Asker): string {
      const path = `/${asker.source ? "actions" : "commands"}/${randomUUID()}`;
      open.set(path, { ...asker, until: now() + LIFETIME, uses: 0 });
      return path;
    },
    /** Takes what was posted to such a path. */
    take(path: string, body: unknown): ApiAnswer {
      const asker = open.get(path);
      if (!asker) return failed(404, "invalid_url");
      if (now() > asker.until) return failed(404, "expired_url");
      if (++asker.uses > USES) return failed(404, "used_url");
      const content = bodySchema.safeParse(body).data;
      if (!content) return failed(400, "invalid_payload");
      const { text, blocks, response_type, replace_original = true } = content;
      const problem = blocksProblem(blocks)?.error ?? (!text && blocks.length === 0 && "no_text");
      if (problem) return failed(400, problem);

      const { trigger, channel, source, user } = asker;
      const common = { at: iso(now()), trigger, channel, incident: source?.incident ?? "", text, blocks };
      // Unless it is told otherwise, Slack puts the answer to a click in the clicked message's place.
      entries.push(
        source && replace_original
          ? { ...common, kind: "edit", ts: source.ts, privateTo: source.privateTo }
          : { ...common, kind: "post", ts: randomUUID(), privateTo: response_type === "ephemeral" ? user : undefined },
      );
      return accepted({});
    },
    entries: () => [...entries],
  };
}
