import { plain } from "../../core/text/hint.ts";
import { capitalised } from "../../core/text/words.ts";
import { clockTime } from "../../core/time.ts";
import type { Catalogue } from "../../diagnosis/causes/catalogue.ts";
import { type Incident, workloadsNow } from "../../incidents/incident.ts";
import { targetName } from "../../runbooks/run.ts";
import { type MemberRow, stepsFor } from "../../runtime/interact/members.ts";
import { paragraph, prose, severityColor, someOf, table } from "../shared/layout.ts";
import { colors, oneLine } from "../shared/terminal.ts";

export function incidentTable(incidents: Incident[], all = false): string[] {
  if (incidents.length === 0)
    return [all ? "No incident is on record." : "Nothing is open. --all lists what has ended."];
  const rows = incidents.map((incident) => ({
    id: incident.id,
    status: incident.status,
    severity: incident.severity,
    "opened (UTC)": clockTime(incident.openedAt).slice(0, -3),
    clusters: someOf(incident.status === "open" ? incident.activeClusters : incident.clusters, 1),
    workloads: someOf(workloadsNow(incident), 1) || "-",
    problem: oneLine(plain(incident.hint.title), 120),
  }));
  return table(rows);
}

export interface MemberJson {
  cluster: string;
  workload: string | null;
  kind: string;
  object: string;
  status: MemberRow["status"];
  steps: { role: string; text: string; command?: string }[];
}

export const memberJson = (row: MemberRow, catalogue: Catalogue): MemberJson => ({
  cluster: row.member.cluster,
  workload: row.share.workload ?? null,
  kind: row.target.object.kind,
  object: targetName(row.target.object),
  status: row.status,
  steps: stepsFor(row, catalogue).map(({ role, text, command }) => ({ role, text: plain(text), command })),
});

export const incidentLines = ({ severity, status, hint, change }: Incident, members: MemberJson[]): string[] => [
  `${severityColor[severity](severity.toUpperCase())} ${status}: ${prose(hint.title)}`,
  ...(change ? paragraph("Changed: ", prose(change.words)) : []),
  ...paragraph("Why: ", prose(hint.why)),
  ...members.flatMap(({ cluster, object, status: own, steps }) => [
    "",
    `${colors.bold(oneLine(cluster))} ${oneLine(object)}: ${own}`,
    ...steps.flatMap(({ role, text, command }) => [
      ...paragraph(`  ${capitalised(role)}: `, oneLine(text)),
      `    ${command}`,
    ]),
  ]),
];
