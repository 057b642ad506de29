import * as z from "zod";
import { wording } from "../../config/problems.ts";
import type { DiagnosisConfig } from "../../diagnosis/config/schema.ts";
import { PAGER_SINKS, SINKS } from "../sinks/index.ts";
import { pagerName } from "../sinks/pager.ts";
import type { ReceiverRole } from "../sinks/roles.ts";
import { digestSchema, maintenanceSchema, remindersSchema, silenceSchema } from "./calendar.ts";
import type { PagerConfig } from "./routes.ts";
import { routeSchema } from "./routes.ts";

const [slack] = SINKS;

/**
 * An entry of a role's section. Every sink's keys are in one object, so that a misspelt type does not hide other
 * mistakes, and the entry's own sink then checks it. Only a pager must name its type; the others default to the first.
 */
export function receiverSchema(role: ReceiverRole, all = PAGER_SINKS): z.ZodType<PagerConfig> {
  const sinks = all.filter((sink) => sink.role === role);
  const keys = z.strictObject(
    Object.assign({}, ...sinks.map(({ settings }) => settings.shape)) as { url: z.ZodString },
  );
  const type = z.enum(sinks.map((sink) => sink.type));
  return (sinks.length > 1 ? keys.partial() : keys)
    .extend({ name: pagerName, type: role === "pager" ? type : type.default(type.options[0] ?? "") })
    .superRefine((entry, context) => {
      const reported = new Set(context.issues.map(({ code, path = [] }) => `${code} ${path.join(".")}`));
      const own = sinks.find((sink) => sink.type === entry.type)?.settings.safeParse(entry, { error: wording });
      for (const issue of own?.error?.issues ?? [])
        if (!reported.has(`${issue.code} ${issue.path.join(".")}`)) context.addIssue({ ...issue });
    });
}

export const notifySections = z.object({
  slack: slack.settings.prefault({}),
  routes: z.array(routeSchema).default([]),
  pagers: z.array(receiverSchema("pager")).default([]),
  tickets: z.array(receiverSchema("ticket")).optional(),
  teamsChannels: z.array(receiverSchema("teams")).optional(),
  silences: z.array(silenceSchema).default([]),
  maintenance: z.array(maintenanceSchema).default([]),
  reminders: remindersSchema.prefault({}),
  digest: digestSchema.optional(),
});

export type NotifyConfig = DiagnosisConfig & z.output<typeof notifySections>;
