import { millisecondsOf } from "../config/duration.ts";
import { bareName } from "../core/names/channel.ts";
import type { BasePorts } from "../core/ports.ts";
import type { Table } from "../core/table/table.ts";
import { KEPT, partitionOf } from "../core/work/partition.ts";
import { notify } from "../core/work/reconcile.ts";
import { deliveryStore } from "../notify/rows.ts";
import type { RunbooksConfig } from "./config/schema.ts";
import { definitionOf, type Runbook, runbooksOf } from "./decisions/runbook.ts";
import { pauseOn, runbookStore, runStore, type StoredOffer } from "./rows.ts";

export interface ApprovalClick {
  incident: string;
  /** The channel's name, or its id. */
  channel: string;
  offer: string;
  /** Slack's ids, of the person and of the user groups that they are in. */
  user: string;
  groups: string[];
  /** The account that ran `triage approve`. Slack has not vouched for `user` then, so both are recorded. */
  terminal?: string;
}

const REASONS = {
  "unknown-offer": "That button does not belong to this message, or is too old.",
  "offer-expired": "That button has expired. If the fault goes on, the message will show a new one.",
  "runbook-changed": "The runbook has changed since that button was shown.",
  "no-approvers": "This runbook names nobody who may approve it. Add `approvers` to it in the config.",
  "not-an-approver": "You are not one of this runbook's approvers.",
  paused: "Runbooks are paused. `triage runbooks resume` switches them on again.",
  "already-approved": "That has been approved already.",
};

type ApprovalRefusal = keyof typeof REASONS;

/** `reason` is a sentence for the person who clicked. */
export type Approved = { ok: true } | { ok: false; code: ApprovalRefusal; reason: string };

const refuse = (code: ApprovalRefusal): Approved => ({ ok: false, code, reason: REASONS[code] });

/** The user groups whose members a click has to be checked against. */
export const approverGroups = ({ runbooks }: RunbooksConfig): string[] => [
  ...new Set(runbooks.flatMap(({ approvers }) => approvers.groups)),
];

async function wasShown(table: Table, offer: StoredOffer, { incident, channel }: ApprovalClick): Promise<boolean> {
  if (offer.incident !== incident) return false;
  if (bareName(offer.channel) === bareName(channel)) return true;
  return (await deliveryStore(table, offer.fingerprint).deliveries.get(offer.channel))?.message?.channel === channel;
}

function whyNot({ approvers: { users, groups } }: Runbook, click: ApprovalClick): ApprovalRefusal | undefined {
  if (users.length + groups.length === 0) return "no-approvers";
  return users.includes(click.user) || groups.some((id) => click.groups.includes(id)) ? undefined : "not-an-approver";
}

/** Records that a person approves the targets of one button. The guards still apply when each run's turn comes. */
export async function approve(ports: BasePorts & { config: RunbooksConfig }, click: ApprovalClick): Promise<Approved> {
  const { table } = ports;
  const { offers, pauses } = runbookStore(table);
  const [offer, paused] = await Promise.all([offers.get(click.offer), pauses.all()]);
  const at = ports.now();
  if (!offer || !(await wasShown(table, offer, click))) return refuse("unknown-offer");
  if (at >= offer.expiresAt) return refuse("offer-expired");
  const runbook = runbooksOf(ports.config).find(({ name }) => name === offer.runbook);
  if (runbook?.mode !== "approve" || definitionOf(runbook) !== offer.definition) return refuse("runbook-changed");
  const refusal = whyNot(runbook, click) ?? (pauseOn(paused, runbook.name) && "paused");
  if (refusal) return refuse(refusal);

  const { fingerprint, definition, incident, runs } = offer;
  const until = at + millisecondsOf(runbook.approvalLasts);
  const by = click.terminal ? `${click.user}/cli:${click.terminal}` : click.user;
  const approval = { runbook: runbook.name, definition, incident, runs, by, at, until };
  const stored = await runStore(table, fingerprint).approvals.update(
    click.offer,
    ports.token(),
    (earlier) => (earlier && earlier.until > at ? undefined : approval),
    at + KEPT,
  );
  // A second click wakes them too, in case the first crashed here.
  await Promise.all([
    notify(ports, partitionOf("runs", fingerprint)),
    notify(ports, partitionOf("incident", fingerprint)),
  ]);
  return stored ? { ok: true } : refuse("already-approved");
}
