import type * as z from "zod";
import { endpoint } from "../../../config/endpoint.ts";
import { sentence } from "../../../core/text/words.ts";
import { iso } from "../../../core/time.ts";
import { postJson } from "../../../core/webhook/post-json.ts";
import { type Incident, workloadsNow } from "../../../incidents/incident.ts";
import { incidentJson } from "../../../incidents/incident-json.ts";
import { actionOf } from "../../policy/page-events.ts";
import { type PageCall, type PagerLink, type PagerSink, pagerSettings } from "../pager.ts";
import type { SinkResult } from "../sink.ts";
import { summaryOf } from "../summary.ts";

const PAGERDUTY_URL = "https://events.pagerduty.com/v2/enqueue";
const MOST_NAMES = 50;

const settings = pagerSettings("pagerduty", { url: endpoint.optional() });
type PagerDutySettings = z.output<typeof settings>;

function alertOf(incident: Incident): object {
  const { id, cause, severity, activeClusters, occurrences, hint, example } = incidentJson(incident);
  const workloads = workloadsNow(incident);
  const linkText = incident.example.alert?.runbook === hint.link ? "The alert's runbook" : "Your team's page on this";
  return {
    client: "fleet-triage",
    links: hint.link ? [{ href: hint.link, text: linkText }] : undefined,
    payload: {
      summary: summaryOf(incident),
      source: example.cluster,
      severity,
      timestamp: iso(incident.openedAt),
      class: cause,
      group: example.namespace ?? undefined,
      component: example.name,
      custom_details: {
        incident: id,
        why: hint.why,
        steps: hint.steps.map(({ text, command }) => sentence([text, command ?? ""], ": ")),
        avoid: hint.avoid,
        clusters: activeClusters.slice(0, MOST_NAMES),
        workloads: workloads.slice(0, MOST_NAMES),
        occurrences,
        message: example.message,
      },
    },
  };
}

async function send({ settings, secret }: PagerLink<PagerDutySettings>, call: PageCall): Promise<SinkResult<string>> {
  const action = actionOf(call.event);
  if (!action) return { ok: true };
  const alert = action === "trigger" && call.incident && alertOf(call.incident);
  const body = { routing_key: secret, event_action: action, dedup_key: call.key, ...alert };
  return postJson({ url: settings.url ?? PAGERDUTY_URL, body: JSON.stringify(body) });
}

/** PagerDuty's Events API v2. It drops a repeat by its key, and so rings only for a key that is not open. */
export const pagerDutySink: PagerSink<PagerDutySettings> = {
  type: "pagerduty",
  role: "pager",
  settings,
  cannot: ["search", "ring-again"],
  open: send,
  update: send,
  announce: send,
};
