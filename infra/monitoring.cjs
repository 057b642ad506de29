// Alarms and a dashboard. Both live in CloudWatch, and the alarms go out through SNS, so none of it needs the functions.
const { deadLettersId, functionId, queueId } = require("./names.cjs");
const settings = require("./settings.json");

const STACK = { Ref: "AWS::StackName" };
const TOPIC = { Ref: "AlarmTopic" };

const metric =
  (Namespace, Name, Value) =>
  (MetricName, Statistic = "Sum") => ({
    Namespace,
    MetricName,
    Dimensions: [{ Name, Value }],
    Statistic,
  });
const own = metric("FleetTriage", "service", STACK);
const ofTable = metric("AWS/DynamoDB", "TableName", { Ref: "Table" });
const ofQueue = (id) => metric("AWS/SQS", "QueueName", { "Fn::GetAtt": [id, "QueueName"] });
const ofFunction = (name) => metric("AWS/Lambda", "FunctionName", { Ref: functionId(name) });

const queues = Object.keys(settings.queues);
const functionsWith = (key) => Object.keys(settings.functions).filter((name) => settings.functions[name][key]);
const age = (queue) => ofQueue(queueId(queue))("ApproximateAgeOfOldestMessage", "Maximum");
const deadLetters = (queue) => ofQueue(deadLettersId(queue))("ApproximateNumberOfMessagesVisible", "Maximum");

/** Past the threshold in `times` of the last `of` periods of five minutes. */
const above = (Threshold, times = 1, of = times) => ({
  ComparisonOperator: "GreaterThanThreshold",
  Threshold,
  DatapointsToAlarm: times,
  EvaluationPeriods: of,
  TreatMissingData: "notBreaching",
});
/** A sweep that does not run reports nothing at all. */
const absent = { ...above(1, 2), ComparisonOperator: "LessThanThreshold", TreatMissingData: "breaching" };

/** A message that is tried again once is no backlog. */
const longestWait = (queue) => settings.queues[queue].visibilitySeconds + 120;

/** Name, metric, when it fires, and what that means. docs/operate.md says what to do about each. */
const ALARMS = [
  ...queues.flatMap((queue) => [
    [
      `${queue}-queue-age`,
      age(queue),
      above(longestWait(queue), 2),
      `The ${queue} queue is behind, so alerts are late.`,
    ],
    [`${queue}-dead-letters`, deadLetters(queue), above(0), `Messages of the ${queue} queue failed on every try.`],
  ]),
  [
    "failed-deliveries",
    own("FailedDeliveries"),
    above(0, 2, 3),
    "Slack, a pager, Jira or Teams keeps failing, so alerts go unheard.",
  ],
  ["failed-work", own("FailedWork"), above(0, 3), "Work on a cluster or an incident keeps failing."],
  ["set-aside", own("SetAside"), above(0), "Input could not be read or believed. `triage rejected` lists it."],
  ["sweep-stopped", own("Sweeps"), absent, "The sweep has stopped, so nothing settles, ends or is tried again."],
  // An invocation that times out or runs out of memory writes no metric of its own.
  ...functionsWith("queue").map((name) => [
    `${name}-errors`,
    ofFunction(name)("Errors"),
    above(0, 2, 3),
    `The ${name} function keeps timing out or crashing, so alerts are late.`,
  ]),
  ...functionsWith("queue").map((name) => [
    `${name}-recursion`,
    ofFunction(name)("RecursiveInvocationsDropped"),
    above(0),
    `Lambda took the ${name} function for a loop, and dropped invocations.`,
  ]),
  ["gateway-errors", ofFunction("gateway")("Url5xxCount"), above(0, 2), "The gateway is failing clusters' requests."],
  ["gateway-refusals", own("RefusedRequests"), above(0, 2, 3), "The gateway keeps refusing what a cluster sends."],
  // Lambda answers these with 429 itself, so they are no 5xx and leave no log.
  ["gateway-throttles", ofFunction("gateway")("Throttles"), above(0, 3), "Lambda is turning clusters' requests away."],
  ["slack-throttles", ofFunction("slack")("Throttles"), above(0), "Lambda has turned a click or /triage away."],
  ["slack-errors", ofFunction("slack")("Url5xxCount"), above(0, 2), "Buttons and /triage are failing."],
];

const alarmId = (name) => `${name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase())}Alarm`;

const alarm = ([name, watched, condition, meaning]) => [
  alarmId(name),
  {
    Type: "AWS::CloudWatch::Alarm",
    Properties: {
      AlarmName: { "Fn::Join": ["-", [STACK, name]] },
      AlarmDescription: `${meaning} Run \`triage doctor\`, and see ${name} in docs/operate.md.`,
      ...watched,
      Period: 300,
      ...condition,
      AlarmActions: [TOPIC],
      OKActions: [TOPIC],
    },
  },
];

const ofEveryFunction = (...args) => Object.keys(settings.functions).map((name) => ofFunction(name)(...args));

const GRAPHS = {
  Input: [own("Observations"), own("SetAside"), own("RefusedRequests")],
  "Calls to Slack, pagers, Jira and Teams": [own("Deliveries"), own("FailedDeliveries")],
  "Seconds since both queues were seen to work": [own("PulseAge", "Maximum")],
  "Oldest message, in seconds": queues.map(age),
  "Dead letters": queues.map(deadLetters),
  "Sweeps and failed work": [own("Sweeps"), own("FailedWork")],
  "Function errors": ofEveryFunction("Errors"),
  "Function throttles": ofEveryFunction("Throttles"),
  "Function duration, p99": ofEveryFunction("Duration", "p99"),
  "Table capacity used": [ofTable("ConsumedWriteCapacityUnits"), ofTable("ConsumedReadCapacityUnits")],
  "Table throttles": [ofTable("WriteThrottleEvents"), ofTable("ReadThrottleEvents")],
};

function graph([title, metrics]) {
  const line = ({ Namespace, MetricName, Dimensions: [{ Name, Value }], Statistic }) => [
    Namespace,
    MetricName,
    Name,
    Value,
    { stat: Statistic },
  ];
  const properties = { title, region: { Ref: "AWS::Region" }, period: 300, metrics: metrics.map(line) };
  return { type: "metric", width: 8, height: 6, properties };
}

/** A dashboard's body is JSON in a string, so the references in it have to be joined in. */
function jsonWithReferences(value) {
  const references = [];
  const json = JSON.stringify(value, (_, part) => {
    if (!part.Ref && !part["Fn::GetAtt"]) return part;
    references.push(part);
    return "<reference>";
  });
  const parts = json.split("<reference>").flatMap((text, index) => [text, references[index] ?? []].flat());
  return { "Fn::Join": ["", parts] };
}

function dashboard(shown) {
  const alarms = shown.map(([name]) => ({ "Fn::GetAtt": [alarmId(name), "Arn"] }));
  const states = { type: "alarm", width: 24, height: 4, properties: { title: "Alarms", alarms } };
  return {
    Type: "AWS::CloudWatch::Dashboard",
    Properties: {
      // Dashboards of all regions share one list of names.
      DashboardName: { "Fn::Join": ["-", [STACK, { Ref: "AWS::Region" }]] },
      DashboardBody: jsonWithReferences({ widgets: [states, ...Object.entries(GRAPHS).map(graph)] }),
    },
  };
}

/** A function whose URL is closed is never invoked, so it has no alarms. */
exports.monitoring = (closed) => {
  const alarms = ALARMS.filter(([name]) => !closed.some((idle) => name.startsWith(`${idle}-`)));
  return {
    // Not encrypted: CloudWatch cannot publish to a topic under the account's default key for SNS.
    AlarmTopic: { Type: "AWS::SNS::Topic" },
    ...Object.fromEntries(alarms.map(alarm)),
    Dashboard: dashboard(alarms),
  };
};

exports.resources = () => ({
  Resources: exports.monitoring([]),
  Outputs: { AlarmTopicArn: { Description: "Subscribe to hear when fleet-triage itself fails", Value: TOPIC } },
});
