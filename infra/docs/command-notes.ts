/** What a command's `--help` has no room for: its limits, its rare cases, the rights it needs and its JSON. */
export const COMMAND_NOTES: Record<string, string[]> = {
  explain: [
    "Kubeconfigs work as in kubectl, provided that an exec plugin needs no terminal. If you may not list all namespaces, it reads the context's own. It names a context or kind that it cannot read, and goes on. It reads the logs of up to 200 crashed containers.",
    "Its JSON is `{incidents, unsettled, notReady, input, notLookedAt}`, where `input` counts `{events, objects, rejected}`. See [an incident's fields](json.md#an-incident).",
  ],
  replay: [
    "`--tail` is at most `30d`. `--html` overwrites only files named `.html` or `.htm`. For roll-ups and digests, `--against` shows only the first difference in each channel.",
    "A cluster counts as silent only if its heartbeats stop while the recording goes on. Digests are posted only if the config has a `digest` key. A saved Alertmanager payload is played when its alerts start or end.",
    "Its JSON is `{incidents, input, slack, pages, runs}`:",
    [
      "- A `slack` entry is `{at, kind, channel, incident, text, blocks}`, and its `kind` is `post`, `edit` or `reply`.",
      "- A `pages` entry is `{at, pager, incident, key, kind}`, and its `kind` is `trigger`, `acknowledge` or `resolve`. A trigger has a `summary`, and rings only if its `key` is not open already.",
      "- A `runs` entry is `{at, runbook, incident, cluster, target, outcome, reason}`, one for each change of outcome.",
      "- A route to Jira or Teams adds `tickets` or `cards`. Their entries are like pages, with the `kind` `file`, `rewrite`, `comment`, `reopen`, `close` or `card`.",
      "- `--against` adds `against: {config, totals, incidents, others, keys}`, with each change as `{what, before, after}`.",
    ].join("\n"),
  ],
  classify: [
    "Its JSON is one `{kind, namespace, name, reason, cause, subject}` a line. A routine Event's cause is `noise`.",
  ],
  check: [
    "It also exits 2 for entries that cannot do what you meant. Only the last of these stops a deploy:",
    [
      "- Nothing can fit a `match`, because it names an unknown cause or label, gives a pod's name as a workload, or uses a regular expression.",
      "- A route, cause or cluster label never counts, because another entry always wins.",
      "- No route uses a pager, a ticket tracker or a Teams channel.",
      "- A `mention` can ping nobody, or one of your causes fits every Event.",
      '- A silence, maintenance window or runbook matches everything. Write `cluster: "*"` if you mean that.',
    ].join("\n"),
    "Its JSON is `{file, ok, causes, overrides, examples, errors, warnings}`, with each problem as `{file, line, key, message}`.",
  ],
  local: [
    "It reads the config once, and then takes pushes. A new or changed pager, Jira project, Teams channel or webhook needs a restart, because it starts a stand-in for each. Any SQS client can send to its queue, with the region `us-east-1` and any credentials.",
    "Its JSON is `{sqsEndpoint, queueUrl, gatewayUrl, webUrl}`. Under `webUrl` are `/api/messages`, `/api/incidents`, `/api/pages`, `/api/tickets` and `/api/cards`.",
  ],
  demo: ["It exits 1 if the messages are not the expected ones."],
  init: [
    "The folder's `package-lock.json` holds `osls` to versions that run on Node 20. If the folder already has a lock file, yours decides those versions.",
  ],
  "config push": [
    "A `+` or `-` marks a channel, pager, ticket, mention, silence or runbook that starts or stops applying. A `~` marks an incident whose severity may change. If two people push at once, one is refused and told who came first.",
    "It needs `sqs:SendMessage` on the work queue, and `dynamodb:Query`, `PutItem`, `UpdateItem` and `DeleteItem` on the table.",
    "Its JSON, and that of `rollback`, is `{push, replaces, sections, open, incidents: [{id, cause, gains, loses, assessedAgain}]}`. `push` is `null` if nothing was pushed.",
  ],
  "config list": [
    "Its JSON is an array of `{number, status, at, by, message, restores}`. `restores` is what a rollback went back to, where 0 is the deployed config.",
  ],
  cost: [
    "Its JSON is `{fleet, assumed, prices, agent, exporter}`, or has only the way that `--via` names. Each way has `total`, `perMillionEvents` and `lines`.",
  ],
  enroll: [
    "A cluster's name is up to 128 letters, digits and `_ . : / @ -`. In a file's name, characters such as `/` and `:` are percent-encoded. Without `--image`, it warns and names `localhost/fleet-triage-agent`, which must already be on the node.",
    "The list for `--from` may also be YAML or JSON, whose entries are names or have a `name` and `labels`. If the folder has no `triage.yaml` for the labels, the stack's config is written there first. A label that you take off the list stays until you remove it from that file.",
  ],
  clusters: [
    "Its notes name kinds that the agent may not read, observations that it dropped, and heartbeats with no token.",
    "Its JSON is an array of `{name, status, heardAt, feedMark, signed, labels, facts, dropped, forbidden}`. `feedMark` is the watermark. One that is `never-reported` has `enrolledAt`, and its `heardAt` is `null`.",
  ],
  token: [
    "It needs `dynamodb:PutItem` on the table. Creating or rotating the master secret also needs `ssm:PutParameter`.",
  ],
  history: [
    "An incident belongs to the period in which it opened, and is shown as it stands now. History begins when you first deploy a release that records it.",
    "The terminal shows the first ten rows of each table. In CSV, a cell that a spreadsheet would take for a formula starts with an apostrophe, and semicolons become commas.",
  ],
  silence: [
    "A silence that covers nothing yet is still set, but one that could never match is refused. A pod's name stands for its workload. If a name such as `db-1` could be either, the silence covers both `db-1` and `db`.",
    "Its JSON is the silence, with `covers: {incidents, clusters, workloads}` and `notes`.",
  ],
  "runbooks pause": [
    "An action that has waited five minutes or three heartbeats is taken back, and starts again after the pause.",
  ],
  doctor: [
    "It exits 1 if a check fails, and 2 if there is no such stack. It tries the gateway as an agent would, through `HTTPS_PROXY` if that is set. It needs `cloudwatch:DescribeAlarms`, `lambda:GetAccountSettings`, `sns:ListSubscriptionsByTopic` and `ssm:DescribeParameters`.",
    "The test alert takes a minute or two. It has the cause `cluster.test` and the severity `info`, and comes from `triage-doctor`, a cluster that is never counted. It uses none of the channel's posts for the hour.",
    "Its JSON is `{ok, checks: [{name, status, detail, fix}]}`, where `status` is `ok`, `warning`, `failed` or `skipped`.",
  ],
  rejected: [
    "The gateway cuts an unreadable body into slices of 100,000 characters, so one request may be several entries.",
    "Its JSON is `{id, sentAt, cluster, bytes, reason, signed, masked, whole, tooOld}` for each. `show` adds `body` and `text`.",
  ],
  "rejected resend": [
    "If masking changed a message, signing it again needs the right to read the master secret. A masked message that was never verified goes back unsigned, and one whose token has been replaced is rejected again.",
  ],
};
