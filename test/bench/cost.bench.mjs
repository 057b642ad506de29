// A month of 1,000 busy clusters, as `triage cost` counts it. Nothing here is timed.
import { execFileSync } from "node:child_process";

const MOST_PER_MILLION = 1;
const MOST_WITH_AGENT = 200;

export async function measure({ triage }) {
  const cost = (...flags) => JSON.parse(execFileSync(process.execPath, [triage, "cost", "--json", ...flags]));
  const { agent, exporter } = cost();
  const idle = cost("--events-per-hour", "0", "--failing", "0", "--via", "agent").agent;
  const month = ({ total }) => `$${total.toFixed(0)} a month`;
  return {
    title: "The bill for 1,000 clusters",
    lines: [
      `busy, on a stock exporter: ${month(exporter)}, $${exporter.perMillionEvents.toFixed(2)} a million events`,
      `busy, with the agent: ${month(agent)}`,
      `idle, with the agent: ${month(idle)}`,
    ],
    goal: `at most $${MOST_PER_MILLION} a million on an exporter, and $${MOST_WITH_AGENT} a month with the agent`,
    met: exporter.perMillionEvents <= MOST_PER_MILLION && agent.total <= MOST_WITH_AGENT,
  };
}
