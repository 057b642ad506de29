import columnify from "columnify";
import { counted, number } from "../../core/text/words.ts";
import { paragraph } from "../shared/layout.ts";
import { colors, printJson, printLines, warn } from "../shared/terminal.ts";
import { ASSUMED, type FleetSize, type WayIn } from "./assumptions.ts";
import { type Bill, billFor } from "./bill.ts";
import { measure } from "./measure.ts";
import { PRICES } from "./prices.ts";

interface CostOptions {
  clusters: number;
  eventsPerHour: number;
  failing: number;
  via?: WayIn;
  json?: boolean;
}

const NAMES: Record<WayIn, string> = {
  agent: "the agent",
  exporter: "a stock exporter",
  sqs: "an exporter that writes to SQS",
};
const THROUGH_GATEWAY: WayIn[] = ["agent", "exporter"];
/** How far above the rate that was asked for a count may be by chance. */
const RATE_TOLERANCE = 1.1;

const dollars = (amount: number): string => amount.toLocaleString("en-US", { style: "currency", currency: "USD" });

function section(way: WayIn, { lines, total, perMillionEvents, events, messages }: Bill): string[] {
  const rows = lines.map(({ part, dollars: { lambda, sqs, tableWrites, tableReads, other }, total }) => {
    const amounts = { lambda, sqs, "table writes": tableWrites, "table reads": tableReads, other, total };
    return { part, ...Object.fromEntries(Object.entries(amounts).map(([key, amount]) => [key, dollars(amount)])) };
  });
  const each = perMillionEvents === null ? "" : `, or ${dollars(perMillionEvents)} per million events`;
  return [
    "",
    colors.bold(`With ${NAMES[way]}: ${dollars(total)} a month${each}`),
    `${number(events)} events become ${number(messages)} queue messages.`,
    columnify(rows, { columnSplitter: "  ", align: "right", config: { part: { align: "left" } } }),
  ];
}

export async function run({ clusters, eventsPerHour, failing, via, json }: CostOptions): Promise<void> {
  const fleet: FleetSize = { clusters, eventsPerHour, failingPercent: failing };
  if (process.stderr.isTTY) warn("simulating a day and a half of a fleet, which can take a minute");
  const bills: [WayIn, Bill][] = [];
  for (const way of via ? [via] : THROUGH_GATEWAY) bills.push([way, billFor(fleet, await measure(fleet, way))]);

  const rate = Math.round((bills[0]?.[1].events ?? 0) / clusters / ASSUMED.hoursPerMonth);
  if (rate > eventsPerHour * RATE_TOLERANCE && failing > 0) {
    fleet.eventsPerHour = rate;
    warn(`so many failing workloads write ${number(rate)} events an hour by themselves, and that rate was used`);
  }
  if (json) return printJson({ fleet, assumed: ASSUMED, prices: PRICES, ...Object.fromEntries(bills) });
  const workloads = `${failing}% of its ${ASSUMED.workloadsPerCluster} workloads failing`;
  return printLines([
    `${counted(clusters, "cluster")}, each with ${counted(fleet.eventsPerHour, "event")} an hour and ${workloads}.`,
    ...bills.flatMap(([way, bill]) => section(way, bill)),
    "",
    ...paragraph(
      "",
      "Requests and capacity units were counted in a simulation, and Lambda's time is assumed. Prices are us-east-1's, with no free tier. Other is logs; for standing, it is storage, secrets, metrics and alarms.",
    ),
  ]);
}
