import { digest } from "../../core/digest.ts";
import type { Incident } from "../../incidents/incident.ts";
import { charge } from "../delivery/budget.ts";
import { deliver, findEarlier } from "../delivery/deliver.ts";
import { isEnd, isTrigger, type PageEvent } from "../policy/page-events.ts";
import { afterEvent, type Page } from "../policy/paging.ts";
import type { View } from "../policy/views.ts";
import { pagerSink, roleOf } from "../sinks/index.ts";
import type { SinkStep } from "../sinks/sink.ts";
import { block, connect, type PageJob, type PagerConnection, save } from "./job.ts";
import { shownOf } from "./keep-current.ts";
import { waitForRoom } from "./waiting.ts";

export interface Sending {
  event: PageEvent;
  ringsAgain?: boolean;
  incident?: Incident;
  view?: View;
  by?: string;
}

function keysFor(page: Page, needsNew: boolean | undefined, at: number): Pick<Page, "replaces"> & { key: string } {
  const key = `fleet-triage-${page.incident}-${at.toString(36)}`;
  if (!page.key) return { key };
  return needsNew && !page.replaces ? { key: `${key}-${page.sent}`, replaces: page.key } : { key: page.key };
}

function stepOf(event: PageEvent, { replaces, ref }: Page, { cannot }: PagerConnection): SinkStep {
  if (!isTrigger(event)) return isEnd(event) && cannot.includes("edit") ? "announce" : "update";
  const lacksTicket = !ref && !cannot.includes("search");
  return event === "opened" || replaces || lacksTicket ? "open" : "announce";
}

/** Answers with when to try again, if the pager did not take it. The page's row holds the intent. */
export async function send(job: PageJob, sending: Sending): Promise<number | undefined> {
  const { ports, target } = job;
  const { event, ringsAgain, incident, view, by } = sending;
  const at = ports.now();
  const perHour = event === "opened" ? pagerSink(target.type)?.opensPerHour?.(target) : undefined;
  if (incident && (await charge(ports, `pager/${target.name}`, incident, perHour)) !== undefined)
    return waitForRoom(job, incident);

  const connection = connect(job);
  const keys = keysFor(job.page, ringsAgain && connection.cannot.includes("ring-again"), at);
  const { incident: incidentId, sent, replaces, unconfirmed, triedAt } = job.page;
  const key = (event === "replaced" && replaces) || keys.key;
  const idOf = (of: PageEvent): string => `msg_${digest([key, target.name, incidentId, sent, of].join(" "), 24)}`;
  const earlier = { ref: job.page.ref, previous: job.previous, title: job.page.shown?.title };
  const call = { event, key, id: idOf(event), at, incidentId, incident, by, ...earlier };
  const known = triedAt === undefined ? undefined : { at: triedAt };
  if (known && unconfirmed && unconfirmed !== event) {
    // The incident has moved on since a call that had no answer, and what that opened must not be left behind.
    const found = await findEarlier(ports, connection, { ...call, event: unconfirmed, id: idOf(unconfirmed) }, known);
    if (!found.ok) return block(job, found);
    await save(job, { ...job.page, ref: found.ref ?? job.page.ref });
  }

  const rings = roleOf(target) === "pager";
  // Only a pager drops a repeat by itself, so the others are not told aloud of a return that is no news.
  const isSilent = !rings && event === "reopened" && job.page.status === "quiet" && !ringsAgain;
  const step = isSilent ? "update" : stepOf(event, { ...job.page, ...keys }, connection);
  const paged = incident && view && { severity: incident.severity, view };
  const confirm = (made?: string): Promise<void> => {
    const now = !rings && incident && event !== "acknowledged" ? shownOf(incident, at) : job.page.shown;
    // What an earlier attempt made may show older content.
    const shown = now && known ? { ...now, digest: "" } : now;
    return save(job, {
      ...afterEvent(job.page, event, at, paged),
      ref: made ?? job.page.ref,
      shown,
      triedAt: undefined,
    });
  };
  async function intend(now: number): Promise<void> {
    const triedAt = connection.cannot.includes("search") ? undefined : now;
    // `replaces` is already the intent to end the old alert.
    if (event !== "replaced") await save(job, { ...job.page, ...keys, target, unconfirmed: event, triedAt });
  }
  const withdraw = (): Promise<void> => save(job, { ...job.page, triedAt: undefined });
  const intent = { known: unconfirmed === event ? known : undefined, intend, confirm, withdraw };
  const result = await deliver(ports, connection, step, { ...call, ref: job.page.ref }, intent);
  if (result.ok) return undefined;
  // A receiver that says it is gone is not asked again.
  return result.kind === "gone" ? void (await confirm()) : block(job, result);
}

/** Ends each alert that the page has open. */
export async function end(job: PageJob, sending: Sending): Promise<number | undefined> {
  const { replaces, status, mayBeOpen, unconfirmed } = job.page;
  const retryAt = replaces ? await send(job, { event: "replaced" }) : undefined;
  return retryAt ?? (status !== "closed" || mayBeOpen || unconfirmed ? send(job, sending) : undefined);
}
