const MATCH = "What it covers, as a [match](#match).";
const HINT = "What the message says, as a [hint](#hint).";
const SETTLE = "How long to wait before telling anyone.";
const QUIET_AFTER = "How long reports must stop before the incident is called quiet.";

/** What each section and key of triage.yaml means. They are not in the schema, which every function has to load. */
export const MEANINGS: Record<string, string> = {
  slack: "These settings apply where no route says otherwise.",
  "slack.channel": "The channel for alerts that no route gives one.",
  "slack.mention": "Whom to [mention](#mention) for those alerts.",
  "slack.postsPerHour": "New posts in each channel, from 1 to 1,000. Further incidents share a roll-up.",

  clusters: "This is a list. A cluster takes every entry that matches it, and later entries win.",
  "clusters.name": "A glob or a list of globs. A leading `!` excludes.",
  "clusters.labels": "Labels to match on. `env` or `environment` also [moves severity](deciding.md#severity).",
  "clusters.kubectl":
    "How suggested commands start, with `{{cluster}}` for the name. It may have no quotes, pipes or semicolons, and may not go through `ssh` or another shell. A variable is allowed before a slash, as in `$HOME/`. Commands for Helm, Flux and Argo Rollouts take its `--context` or `--kubeconfig`, and are left out if it has neither.",

  routes: "This is a list of [routes](../2-deploy/routing.md), tried in order.",
  "routes.match": `${MATCH} Without one, the route takes everything, so put it last.`,
  "routes.channel": "The Slack channel.",
  "routes.mention": "Whom to [mention](#mention). On a route with no channel, it applies wherever the alert goes.",
  "routes.pager": "The name of a pager, or a list of names.",
  "routes.ticket": "The name of an entry of `tickets`, or a list of names.",
  "routes.teamsChannel": "The name of an entry of `teamsChannels`, or a list of names.",
  "routes.digestOnly": "Whether it is only listed in the daily digest of the route's channel, or of the default one.",
  "routes.continue": "Whether later routes are tried too.",

  pagers: "This is a list of [pagers](../2-deploy/pagers.md) that routes can name.",
  "pagers.name": "Its name. Its secret is the parameter `/fleet-triage/STAGE/pagers/NAME`.",
  "pagers.type": "What it is.",
  "pagers.url": "The webhook's address. For PagerDuty in the EU, give `https://events.eu.pagerduty.com/v2/enqueue`.",

  tickets:
    "This is a list of [Jira projects](../2-deploy/tickets-and-teams.md#file-a-jira-ticket) that routes can name.",
  "tickets.name": "Its name. Its secret is the parameter `/fleet-triage/STAGE/tickets/NAME`.",
  "tickets.type": "What it is.",
  "tickets.url": "The address of your Jira Cloud site.",
  "tickets.project": "The key of the project.",
  "tickets.issueType": "The type of a new ticket. Without it, the type is `Task`.",
  "tickets.labels": "Further labels for a new ticket.",
  "tickets.fields": "Further fields for a new ticket, as Jira's API takes them.",
  "tickets.closeWith":
    "The transition or status that closes a ticket. Without it, one is looked up. If there is none, a comment asks you to close it.",
  "tickets.reopenWith":
    "The transition or status that reopens a ticket. Without it, one is looked up. If there is none, a new ticket is filed.",
  "tickets.ticketsPerHour":
    "How many incidents get a ticket in an hour. Without it, 20 do. The last fifth are kept for critical ones. The rest wait, and are filed if they are still open.",

  teamsChannels:
    "This is a list of [Teams channels](../2-deploy/tickets-and-teams.md#post-in-microsoft-teams) that routes can name.",
  "teamsChannels.name": "Its name. The workflow's address is the parameter `/fleet-triage/STAGE/teams/NAME`.",
  "teamsChannels.type": "What it is.",
  "teamsChannels.cardsPerHour":
    "How many incidents get a first card in an hour. Without it, 10 do. The last fifth are kept for critical ones. The rest are listed together at most every 15 minutes, or 5 for a critical, and get their own cards when there is room.",

  silences: "This is a list of [silences](../4-on-call/silences.md).",
  "silences.match": MATCH,
  "silences.from": "When it starts, if not at once.",
  "silences.until": "When it ends.",
  "silences.reason": "Why it is there.",
  "silences.owner": "Whom to ask about it.",

  maintenance: "This is a list of windows in which whole clusters are silenced.",
  "maintenance.cluster": "The clusters, as globs.",
  "maintenance.clusterLabels": "The clusters, by their labels.",
  "maintenance.from": "When a single window starts, or when a weekly one first applies.",
  "maintenance.until": "When a single window ends, or when a weekly one stops applying.",
  "maintenance.weekly": "Makes the window repeat.",
  "maintenance.weekly.days": "The days on which it starts.",
  "maintenance.weekly.from": "The time of day at which it starts.",
  "maintenance.weekly.until": "The time of day at which it ends, which may be past midnight.",
  "maintenance.weekly.timeZone": "The zone of those times, such as `Europe/Berlin`. They follow its daylight saving.",
  "maintenance.reason": "Why it is there.",
  "maintenance.owner": "Whom to ask about it.",

  reminders:
    "An open incident that nobody has acknowledged is raised again in its channel. The incidents of a roll-up share one reminder, which leaves out any that are acknowledged, snoozed or silenced.",
  "reminders.after":
    "The waits, each from the last reply in the thread. The last one repeats, and `[]` turns reminders off.",
  "reminders.severity": "The least severity that gets reminders.",

  digest: "Each channel gets [a daily digest](../2-deploy/routing.md#reminders-and-the-digest).",
  "digest.enabled": "Whether it is posted, and the weekly summary with it.",
  "digest.at": "The time of day.",
  "digest.timeZone": "The zone of that time.",
  "digest.weekly":
    "The day on which [the weekly summary](../4-on-call/history.md#the-weekly-summary) is posted, or `off`.",

  causes: "This is a list of [your own causes](../2-deploy/own-causes.md).",
  "causes.id": "Its name, in lower-case letters, digits, dots and dashes.",
  "causes.label": "A few words for when another cause explains this one. The default is the id.",
  "causes.match":
    "A rule, or a list of which any may hold. A rule needs a reason or a message. It is tried on Normal Events too. An agent that sends straight to SQS leaves out ordinary progress such as `Pulled`, so a cause for that needs the gateway.",
  "causes.match.reason": "The Event's exact reason, or a list.",
  "causes.match.kind": "The object's exact kind, or a list.",
  "causes.match.message": "A [pattern](../2-deploy/own-causes.md#patterns-and-placeholders) for the message.",
  "causes.subject":
    "The thing to fix, from the pattern's groups. Each value is its own incident, so never use a pod's name or an address.",
  "causes.scope": "What failures must share to be [one incident](deciding.md#what-counts-as-one-problem).",
  "causes.severity": "The severity at which it starts.",
  "causes.timing": "When it opens and ends.",
  "causes.timing.settle": `${SETTLE} The default is \`2m\`.`,
  "causes.timing.quietAfter": `${QUIET_AFTER} The default is \`30m\`.`,
  "causes.timing.opens": "Whether it takes one report (the default), reports all that time, or three reports.",
  "causes.timing.clearedBy": "The progress of the same object that resolves it.",
  "causes.explains": "The causes on the same object that fold into this one.",
  "causes.hint": HINT,
  "causes.examples": "The messages that `triage check` tests it with.",
  "causes.examples.message": "The Event's message.",
  "causes.examples.reason": "Its reason, if not the first rule's.",
  "causes.examples.kind": "Its object's kind, if not the first rule's.",
  "causes.examples.subject": "The subject to expect.",
  "causes.examples.goesTo": "The other cause to expect, for a near miss.",

  overrides: "This maps the id of a [built-in cause](causes.md) to your changes.",
  "overrides.severity": "The severity at which it starts.",
  "overrides.timing": "When it opens and ends.",
  "overrides.timing.settle": SETTLE,
  "overrides.timing.quietAfter": QUIET_AFTER,
  "overrides.hint": `${HINT} Each part replaces only that part.`,

  runbooks: "This is a list of [runbooks](../5-automate/runbooks.md).",
  "runbooks.name": "A unique name, under which its limits are counted.",
  "runbooks.match": `${MATCH} For a shipped runbook, it can only narrow.`,
  "runbooks.mode": "Whether it only reports, waits for a click, or acts by itself.",
  "runbooks.action": "[What it does](../5-automate/actions.md). Leave it out for a shipped runbook.",
  "runbooks.action.type": "The kind of action.",
  "runbooks.action.force": "For `delete-pod`: delete by force, which is allowed only for a stranded catalog pod.",
  "runbooks.action.ownerKind": "For `delete-pod` and `evict-pod`: act only on pods with this kind of owner.",
  "runbooks.action.url": "For `webhook`: the address.",
  "runbooks.action.secretParameter": "For `webhook`: the SSM parameter that holds the signing secret.",
  "runbooks.action.tokenParameter": "For `webhook`: an SSM parameter to send as a bearer token.",
  "runbooks.action.bodyKey": "For `webhook`: a key to put the body under.",
  "runbooks.action.idempotent":
    "For `webhook`: whether the receiver drops repeats, so that a call can be tried three times. AWX does not.",
  "runbooks.action.document": "For `ssm-automation`: the document.",
  "runbooks.action.passRole":
    "For `ssm-automation`: the document's `assumeRole`, which the stack may then pass to SSM.",
  "runbooks.action.parameters":
    "For `ssm-automation`: the document's parameters, with placeholders. It gets no others.",
  "runbooks.action.stateMachineArn":
    "For `step-functions`: the state machine, which gets every field as its input. It must be Standard, because an Express one could run twice.",
  "runbooks.limits": "How much it may do.",
  "runbooks.limits.perHour":
    "Starts in the fleet in any 60 minutes. There are never over 1,500 within `coolDown`. For a `rollback` that needs approval, the default is `100`.",
  "runbooks.limits.perClusterPerHour": "Starts in one cluster.",
  "runbooks.limits.perWorkloadPerHour": "Starts on one workload of one cluster.",
  "runbooks.limits.largestWave": "Runs of one incident at a time.",
  "runbooks.trustEvents":
    "Whether to act on Events alone, even unsigned ones, as a fleet on a stock exporter must. Any workload can write an Event.",
  "runbooks.approvers": "Who may approve it. With none, nobody can.",
  "runbooks.approvers.users": "The Slack ids of people.",
  "runbooks.approvers.groups": "The Slack ids of user groups.",
  "runbooks.approvalLasts":
    "How long a click counts. A target whose turn comes later needs a new one. For a `rollback`, the default is `6h`.",
  "runbooks.freshFor": "The age of the oldest evidence that a run may rest on.",
  "runbooks.verifyWithin": "How soon after the action a recovery must begin.",
  "runbooks.holdFor": "How long the recovery must last. A fault that loops takes ten minutes.",
  "runbooks.coolDown": "A fault that returns to the workload this soon is not fixed again, and counts against the fix.",
  "runbooks.breakAfter": "After this many runs in a day that did not help, the runbook is off until you resume it.",
  "runbooks.protectedNamespaces":
    'More namespaces to leave alone, as globs. `kube-*`, `fleet-triage` and the namespaces of OpenShift\'s API servers, authentication, DNS, etcd, ingress, machines and network are protected too. Only an exclusion lifts that, such as `"!kube-flannel"`.',

  match: "Routes, silences and runbooks [match](../2-deploy/routing.md#matching) with these keys. Values are globs.",
  "match.atLeast":
    "How far the whole incident must reach, whatever the rest of the match says. If you give both numbers, both must hold. It counts as larger at once, and as smaller only after 30 minutes.",
  "match.atLeast.clusters": "The number of clusters in which it fails, of any environment.",
  "match.atLeast.objects": "The number of objects that fail, in all clusters together.",
  criticalAt:
    "A warning that reaches this far in production [is critical](deciding.md#severity). Either number is enough. It is a warning again once it has been under half of both for 30 minutes.\n\nSilenced workloads do not count, and clusters whose label lowers severity neither count nor rise. A cluster with no `env` or `environment` label counts as production, unless a word of its name says otherwise, as in `dev-12`.",
  "criticalAt.clusters": "The number of clusters in which it fails.",
  "criticalAt.objects": "The number of objects that fail, in all clusters together.",
  "match.cause": "The id of a [cause](causes.md).",
  "match.cluster": "The cluster's name.",
  "match.namespace": "The namespace.",
  "match.workload": "The workload's name, as `cart*`, or with its namespace, as `shop/cart*`.",
  "match.severity": "The workload's own severity.",
  "match.alert":
    "The name of a [Prometheus alert](../3-connect/alertmanager.md#route-and-silence-by-name) that is part of the problem.",
  "match.clusterLabels": "A map of the labels from [`clusters`](#clusters).",
  "match.namespaceLabels":
    "A map of the Namespace's own labels. The agent sends them, but an exporter of Events does not.",

  mention:
    'Each key takes one or a list of `"@here"`, `"@channel"`, a person\'s id (`U…`) or a user group\'s id (`S…`). Up to 12 are pinged. They are pinged in the post, when severity rises, and when a workload of another team joins. Slack ignores `@here` and `@channel` in replies.',
  "mention.critical": "Whom to ping for a critical incident.",
  "mention.warning": "Whom to ping for a warning.",
  "mention.info": "Whom to ping for an incident of severity `info`.",

  hint: "Causes and overrides give their advice with these keys, which can hold [placeholders](../2-deploy/own-causes.md#patterns-and-placeholders).",
  "hint.title": "The message's first line.",
  "hint.why": "Why it happens.",
  "hint.steps": "What to do. The default for your own cause is `kubectl describe`.",
  "hint.steps.text": "The step, in words.",
  "hint.steps.command": "A command for it. One that starts with `kubectl` gets the cluster's `--context`.",
  "hint.steps.role": "What the step is for. The default is `fix`.",
  "hint.avoid": "What not to do.",
  "hint.link": "A page to read, such as your wiki.",
};
