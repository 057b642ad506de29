import { concurrently } from "../../core/concurrently.ts";
import { earliest } from "../../core/lists.ts";
import { emptiedBy } from "../../incidents/episodes.ts";
import type { Incident } from "../../incidents/incident.ts";
import { summarize } from "../../incidents/summary.ts";
import { receiversOf } from "../config/receivers.ts";
import type { PagerConfig } from "../config/routes.ts";
import { CAUSE_DECIDES } from "../delivery/handover.ts";
import { answers, assumingArrival, isUnended, nextStep, type Page } from "../policy/paging.ts";
import { asHeard, type View } from "../policy/views.ts";
import type { NotifyPorts } from "../ports.ts";
import type { Situation } from "../situation.ts";
import { claimantOf, claimPage, inherit } from "./handover.ts";
import { type PageJob, save } from "./job.ts";
import { keepCurrent, previousTicket } from "./keep-current.ts";
import { acknowledgements, blankPage, hasFolded, pageView } from "./page-view.ts";
import { end, send } from "./send.ts";
import { endStray, isStray } from "./stray.ts";
import { stopWaiting } from "./waiting.ts";

/** A symptom's page that its cause has not taken over is closed, since nothing else ever would. */
async function closeFolded(job: PageJob, view: View): Promise<number | undefined> {
  const { page, situation } = job;
  if (!isUnended(page)) return undefined;
  const decidedAt = (emptiedBy(view.members)?.at ?? 0) + CAUSE_DECIDES;
  if (situation.now < decidedAt) return decidedAt;
  // One that has just gone to its cause may still owe the end of an earlier alert.
  if (!(await claimPage(situation, page, page.incident))) return page.replaces ? situation.now : undefined;
  return end(job, { event: "folded" });
}

async function keepInStep(job: PageJob, view: View, incident: Incident): Promise<number | undefined> {
  const { ports, situation, target } = job;
  if (!job.page.key && incident.status === "open" && !view.hushed) {
    const { taken, dueAt } = await inherit(ports, job.page, view, incident);
    if (dueAt !== undefined) return dueAt;
    if (taken) await save(job, { ...job.page, ...taken, status: "inherited", target });
  }
  const inHand = acknowledgements(situation, view);
  let known: Page = { ...assumingArrival(job.page, incident), target, withdrawnAt: undefined, seen: view.seen };
  for (;;) {
    const { page, event, ringsAgain, dueAt } = nextStep(known, incident, view, inHand, situation.now);
    await save(job, page);
    if (!event) return earliest([dueAt, await keepCurrent(job, incident)]);
    const by = event === "acknowledged" ? inHand.find((one) => answers(one, page))?.by : undefined;
    const retryAt = await send(job, { event, ringsAgain, incident, view, by });
    if (retryAt !== undefined) return retryAt;
    known = job.page;
  }
}

/** Makes one pager know an incident as it now is, and answers with when to look again. */
async function tellPager(
  ports: NotifyPorts,
  situation: Situation,
  target: PagerConfig,
  pages: readonly Page[],
): Promise<number | undefined> {
  const isOwn = ({ pager, incident }: Page): boolean => pager === target.name && incident === situation.incident;
  const stored = pages.find(isOwn) ?? blankPage(situation, target.name);
  const previous = previousTicket(
    pages.filter((page) => !isOwn(page)),
    target.name,
    situation.now,
  );
  if (!ports.pager) return undefined;
  if (stored.blocked && stored.blocked.until > situation.now) return stored.blocked.until;
  const job = { ports, situation, target, call: ports.pager, page: stored, previous };
  const claimant = await claimantOf(situation, stored);
  if (claimant && (claimant !== stored.incident || stored.status === "closed")) {
    const retryAt = stored.replaces ? await send(job, { event: "replaced" }) : undefined;
    if (retryAt !== undefined) return retryAt;
    job.page = blankPage(situation, target.name);
  }

  const view = pageView(situation, job.page);
  const incident = hasFolded(view) ? undefined : summarize(situation.incident, view.members, ports.catalogue);
  if (!incident && !job.page.key && view.seen.muted.length > 0) await save(job, { ...job.page, seen: view.seen });
  const dueAt = await (incident ? keepInStep(job, view, asHeard(incident, view)) : closeFolded(job, view));
  await stopWaiting(job);
  return earliest([dueAt, view.changesAt]);
}

export const hasPagers = ({ config, pages }: Situation): boolean => pages.length > 0 || receiversOf(config).length > 0;

/** A stray page is ended after the present ones have rung, so that a renamed pager leaves no gap. */
export async function tellPagers(ports: NotifyPorts, situation: Situation): Promise<number | undefined> {
  const { pages } = situation;
  const present = await concurrently(receiversOf(ports.config), (target) => tellPager(ports, situation, target, pages));
  const strays = pages.filter((one) => isStray(situation, one));
  return earliest([...present, ...(await concurrently(strays, (stray) => endStray(ports, situation, stray)))]);
}
