import { code, noted, page, table } from "./markdown.ts";

interface AlarmProperties {
  AlarmName: { "Fn::Join": [string, [unknown, string]] };
  AlarmDescription: string;
  MetricName: string;
  ComparisonOperator: string;
  Threshold: number;
  DatapointsToAlarm: number;
  EvaluationPeriods: number;
}

const behind = (name: string): string =>
  `Read the \`${name}\` log. If it has no errors, look for throttles on the dashboard, or raise the queue's \`concurrency\` in \`infra/settings.json\`.`;
const DEAD_LETTERS = "Mend the cause, then see [dead letters](4-on-call/stack-health.md#dead-letters).";
const CRASHING =
  "Read its log, and look for table throttles on the dashboard. If it ran out of memory, raise `memoryMb` in `infra/settings.json`.";
const LOOPING =
  "Look for something, such as a runbook's target, that sends its own output back to the queue. The sweep takes up dropped work.";

const WHAT_TO_DO = {
  "events-queue-age": behind("ingest"),
  "work-queue-age": behind("work"),
  "events-dead-letters": DEAD_LETTERS,
  "work-dead-letters": DEAD_LETTERS,
  "failed-deliveries":
    "`triage doctor` gives the error. Messages wait, and go out once it is mended. Slack's rate limit does not count.",
  "failed-work": "The `work` log names the cluster or incident, and the error.",
  "set-aside": "See [rejected messages](4-on-call/stack-health.md#rejected-messages).",
  "sweep-stopped": "Read the `sweep` log, and check that its EventBridge rule is enabled.",
  "ingest-errors": CRASHING,
  "work-errors": CRASHING,
  "ingest-recursion": LOOPING,
  "work-recursion": LOOPING,
  "gateway-errors": "Read the `gateway` log. Agents keep what was refused, and send it again.",
  "gateway-refusals":
    "The `gateway` log names the cluster and [the reason](3-connect/exporters.md#post-to-the-gateway-yourself). An exporter drops what is refused, so that cluster's problems are going unseen.",
  "gateway-throttles":
    "Raise [the account's quota](2-deploy/accounts.md#a-low-concurrency-quota). Agents send again, but a stock exporter may not.",
  "slack-throttles":
    "Raise [the account's quota](2-deploy/accounts.md#a-low-concurrency-quota). Slack showed that person an error, and they have to try again.",
  "slack-errors": "Read the `slack` log. Alerts still go out.",
};

const METRICS: [string, string][] = [
  ["Observations", "Events and object states that were read, including repeats."],
  ["SetAside", "Messages that were rejected in whole or in part."],
  ["RefusedRequests", "Requests with a cluster's token that the gateway answered with 400, 401, 403 or 413."],
  ["Deliveries", "Calls to Slack, pagers, Jira and Teams that got through."],
  ["FailedDeliveries", "Such calls that did not."],
  ["FailedWork", "Attempts at a cluster or an incident that ended in an error."],
  ["Sweeps", "Sweeps that finished."],
  ["PulseAge", "Seconds since the self-check last came through both queues. Up to about 120 is normal."],
];

function condition(alarm: AlarmProperties): string {
  const side = alarm.ComparisonOperator === "LessThanThreshold" ? "below" : "above";
  const periods =
    alarm.EvaluationPeriods > 1 ? `${alarm.DatapointsToAlarm} of ${alarm.EvaluationPeriods} periods` : "one period";
  return `It fires when ${code(alarm.MetricName)} is ${side} ${alarm.Threshold} in ${periods}.`;
}

export function alarmsPage(resources: Record<string, { Type: string; Properties: AlarmProperties }>): string {
  const alarms = Object.values(resources)
    .filter(({ Type }) => Type === "AWS::CloudWatch::Alarm")
    .map(({ Properties }) => Properties);
  const names = alarms.map(({ AlarmName }) => AlarmName["Fn::Join"][1][1]);
  const advice = noted(names, WHAT_TO_DO, "infra/docs/alarms.ts");
  const rows = alarms.map((alarm, index) => {
    const [name = "", whatToDo = ""] = advice[index] ?? [];
    const meaning = alarm.AlarmDescription.replace(/ Run `triage doctor`.*/, "");
    return [code(name), `${meaning} ${condition(alarm)}`, whatToDo];
  });
  return page(
    "Alarms",
    "Start with [`triage doctor`](4-on-call/stack-health.md). `npx osls logs -f NAME` shows a function's log. A period is five minutes.",
    table(["Alarm", "Meaning", "What to do"], rows),
    "## Metrics",
    "The dashboard `fleet-triage-STAGE-REGION` shows the alarms, queues, functions, table and these metrics. They are in the namespace `FleetTriage`. Their only dimension is `service`, the stack's name, so their number does not grow with the fleet.",
    table(
      ["Metric", "What it counts"],
      METRICS.map(([name, meaning]) => [code(name), meaning]),
    ),
  );
}
