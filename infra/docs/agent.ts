import { parseAllDocuments } from "yaml";
import { agentMetrics } from "../../lib/agent/metrics.ts";
import { ACTION_TYPES } from "../../lib/runbooks/actions/index.ts";
import { commandNamed, optionRows } from "./commands.ts";
import { code, codes, page, table } from "./markdown.ts";

type Triage = (...args: string[]) => string;

interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

const ENROLL = "enroll any --image any --gateway-url https://gateway.example.com/ --existing-secret any".split(" ");

/** What the manifests grant with these options, a row for each rule. */
function grants(triage: Triage, ...options: string[]): string[][] {
  return parseAllDocuments(triage(...ENROLL, ...options))
    .map((document) => document.toJS())
    .filter(({ kind }) => kind === "ClusterRole")
    .flatMap(({ rules }): Rule[] => rules)
    .map(({ apiGroups, resources, verbs, resourceNames }) => [
      apiGroups.map((group) => group || "core").join(", "),
      codes(resources) + (resourceNames ? ` named ${codes(resourceNames)}` : ""),
      verbs.join(", "),
    ]);
}

/** Only names and descriptions are read, so no agent has to run. */
function metricRows(): string[][] {
  const registry = agentMetrics(() => {
    throw new Error("The manual reads no metric's value.");
  });
  return registry
    .getMetricsAsArray()
    .filter(({ name }) => name.startsWith("triage_agent_"))
    .map(({ name, help }) => [code(name), help]);
}

export function agentPage(triage: Triage, chartValues: string): string {
  const agent = commandNamed("agent");
  const reading = grants(triage);
  const acting = ACTION_TYPES.flatMap((type) =>
    grants(triage, "--allow-action", type)
      .filter((row) => !reading.some((other) => other.join() === row.join()))
      .map((row) => [code(type), ...row]),
  );
  const values = [...chartValues.matchAll(/^# (.+)\n(\w+):/gm)].map(([, meaning = "", key = ""]) => [
    code(key),
    meaning,
  ]);
  return page(
    "Agent settings and permissions",
    "The pod runs in the namespace `fleet-triage`, under the `restricted` Pod Security Standard, with a read-only root and limits of 1 CPU and 384 MiB. It names no user, as OpenShift's `restricted-v2` requires. It leaves a dead node after a minute, so that losing one node does not silence the cluster.",
    "## Chart values",
    "[`triage enroll`](commands.md#enroll) has options for most of these. The defaults are in [the chart](../../infra/agent/chart/values.yaml).",
    table(["Value", "Meaning"], values),
    "## Options of the agent",
    "You need these only to run `triage agent` yourself, as from a laptop.",
    table(["Option", "Meaning"], optionRows(agent, agent.options)),
    "`--heartbeat` is from `1s` to `5m`. A shorter one also shortens batches and retries, and is kept while all is calm. `--log-lines` is at most 200, and the lines are masked and cut to 1,500 characters. The token's file is read anew for each request, so a new token needs no restart.",
    "The agent also reads `HTTPS_PROXY`, `NO_PROXY` (names and CIDR ranges) and `NODE_EXTRA_CA_CERTS`. It always reaches its own API server directly.",
    "## Permissions",
    "The agent watches these kinds, and the [custom ones](../3-connect/custom-resources.md) only where they exist. It goes on without any that it may not read, and `triage doctor` names the cluster and what is lost.",
    table(["API group", "Resources", "Verbs"], reading),
    "Each [action](../5-automate/actions.md) that you allow adds these rights. They hold only in the allowed namespaces, except those on nodes.",
    table(["Action", "API group", "Resources", "Verbs"], acting),
    "## Health and metrics",
    "`/healthz` fails only if the agent has stalled. `/readyz` also fails, with the reason, while it cannot watch or send. Both are on port 8080, with `/metrics`.",
    "Alert when `triage_agent_feed_mark_timestamp_seconds`, the watermark, is five minutes old. It moves only when every watch proves that it is current, which each does every 30 seconds. The metrics of watches have the label `resource`, and those of actions have `type`, `outcome` and `reason`.",
    table(["Metric", "Meaning"], metricRows()),
  );
}
