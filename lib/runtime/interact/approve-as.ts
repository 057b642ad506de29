import { concurrently } from "../../core/concurrently.ts";
import type { BasePorts } from "../../core/ports.ts";
import type { Directory } from "../../notify/sinks/slack/directory.ts";
import { type ApprovalClick, type Approved, approve, approverGroups } from "../../runbooks/approve.ts";
import type { Config } from "../config/schema.ts";

type ApprovingPorts = BasePorts & { config: Config; directory: Directory };

/** Approves under the runbook's rules, for a button or a command. Slack is asked about groups only if that matters. */
async function approveWithGroups(ports: ApprovingPorts, click: Omit<ApprovalClick, "groups">): Promise<Approved> {
  let result = await approve(ports, { ...click, groups: [] });
  if (result.ok || result.code !== "not-an-approver") return result;
  const unread: string[] = [];
  const groups = await concurrently(approverGroups(ports.config), async (group) => {
    const members = await ports.directory.groupMembers(group).catch((error: unknown) => {
      ports.log.warn("could not read a user group", { group, error });
      unread.push(group);
    });
    return members?.includes(click.user) ? [group] : [];
  });
  if (groups.flat().length > 0) result = await approve(ports, { ...click, groups: groups.flat() });
  if (result.ok || result.code !== "not-an-approver" || unread.length === 0) return result;
  const reason = `Nothing was approved: Slack would not list the members of ${unread.join(", ")}. Try again, or check those ids and the app's usergroups:read scope.`;
  return { ...result, reason };
}

export async function approveAs(ports: ApprovingPorts, click: Omit<ApprovalClick, "groups">): Promise<Approved> {
  const result = await approveWithGroups(ports, click);
  ports.log.info("an approval was asked for", { ...click, outcome: result.ok ? "approved" : result.code });
  return result;
}
