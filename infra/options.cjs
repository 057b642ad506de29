// The stack's `--param` options: how each goes into a template, and how it is read back from one.
const { arnOf, policy, queueId, refusal } = require("./names.cjs");
const { URL_OPTIONS, urlOptionsIn } = require("./public-urls.cjs");

/** An option that is left out keeps its value, so removing one takes a word. */
const NONE = "none";

const ACCOUNT_OR_ROLE = /^(\d{12}|arn:[a-z-]+:iam::\d{12}:[^*]+)$/;
/** These send as their service, and are told apart by their ARN. */
const SERVICES = {
  "sns.amazonaws.com": /^arn:[a-z-]+:sns:[a-z0-9-]+:\d{12}:[\w-]+$/,
  "events.amazonaws.com": /^arn:[a-z-]+:events:[a-z0-9-]+:\d{12}:rule\/[\w./-]+$/,
};

function senderPolicy(given, organization) {
  const senders = given.split(/[\s,]+/).filter(Boolean);
  const kinds = [ACCOUNT_OR_ROLE, ...Object.values(SERVICES)];
  const wrong = senders.find((sender) => !kinds.some((kind) => kind.test(sender)));
  if (wrong) {
    throw refusal(
      `The "senders" parameter takes 12-digit account ids, and ARNs of IAM roles, SNS topics and EventBridge rules, not "${wrong}".`,
    );
  }
  if (organization && !/^o-[a-z0-9]{10,32}$/.test(organization)) {
    throw refusal(`The "organization" parameter takes an id such as o-a1b2c3d4e5, not "${organization}".`);
  }

  const Resource = arnOf(queueId("events"));
  const send = { Effect: "Allow", Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource };
  const principals = senders.filter((sender) => ACCOUNT_OR_ROLE.test(sender));
  function fromService([Service, kind]) {
    const sources = senders.filter((sender) => kind.test(sender));
    const Condition = { ArnEquals: { "aws:SourceArn": sources } };
    return sources.length > 0 && { ...send, Action: ["sqs:SendMessage"], Principal: { Service }, Condition };
  }
  const statements = [
    {
      Effect: "Deny",
      Principal: "*",
      Action: "sqs:*",
      Resource,
      // A call from one AWS service to another may not say which transport it used.
      Condition: { Bool: { "aws:SecureTransport": "false", "aws:PrincipalIsAWSService": "false" } },
    },
    principals.length > 0 && { ...send, Principal: { AWS: principals } },
    ...Object.entries(SERVICES).map(fromService),
    organization && { ...send, Principal: "*", Condition: { StringEquals: { "aws:PrincipalOrgID": organization } } },
  ];
  return {
    Type: "AWS::SQS::QueuePolicy",
    Properties: { Queues: [{ Ref: queueId("events") }], PolicyDocument: policy(statements.filter(Boolean)) },
  };
}

function subscription(email) {
  if (!/^[^\s@,]+@[^\s@,]+$/.test(email)) {
    throw refusal(`The "alarmEmail" parameter takes one e-mail address, not "${email}".`);
  }
  const Properties = { TopicArn: { Ref: "AlarmTopic" }, Protocol: "email", Endpoint: email };
  return { Type: "AWS::SNS::Subscription", Properties };
}

exports.NONE = NONE;

exports.resourcesFor = (options) => {
  const value = (name) => (options[name] === NONE ? "" : options[name]);
  return {
    EventsQueuePolicy: senderPolicy(value("senders"), value("organization")),
    ...(value("alarmEmail") && { AlarmEmail: subscription(value("alarmEmail")) }),
  };
};

/** What a template was made with. An option that it lacks is empty. */
exports.optionsIn = ({ Resources = {} }) => {
  const { EventsQueuePolicy, AlarmEmail } = Resources;
  const statements = EventsQueuePolicy?.Properties.PolicyDocument.Statement ?? [];
  const all = (read) => statements.flatMap((statement) => read(statement) ?? []).join(",");
  return {
    senders: all(({ Principal, Condition }) => Principal.AWS ?? Condition?.ArnEquals?.["aws:SourceArn"]),
    organization: all(({ Condition }) => Condition?.StringEquals?.["aws:PrincipalOrgID"]),
    alarmEmail: AlarmEmail?.Properties.Endpoint ?? "",
    ...urlOptionsIn(Resources),
  };
};

/** As they were given: empty when left out. A serverless.yml from an older `init` does not list them all. */
exports.givenOptions = async (resolveVariable) => {
  const entry = async (name) => [name, String(await resolveVariable(`param:${name}, ""`)).trim()];
  return Object.fromEntries(await Promise.all(["senders", "organization", "alarmEmail", ...URL_OPTIONS].map(entry)));
};
