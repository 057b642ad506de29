// Parameters by which commands find a stack's resources and config. lib/cli/shared/connect.ts reads them.
// It also records what the deploy was given, for infra/redeploy.cjs.
const { version } = require("../package.json");
const { queueId, urlId } = require("./names.cjs");
const { givenOptions, resourcesFor } = require("./options.cjs");
const { requirePlugin, shippedConfig } = require("./shipped.cjs");

const SLACK_URL = { "Fn::GetAtt": [urlId("slack"), "FunctionUrl"] };
const GATEWAY_URL = { "Fn::GetAtt": [urlId("gateway"), "FunctionUrl"] };

/** In base64, where neither osls nor SSM finds a variable, and cut to a parameter's 4 KB. */
const configParts = () =>
  Buffer.from(shippedConfig() ?? "")
    .toString("base64")
    .match(/.{1,4000}/g) ?? [];

exports.resources = async ({ resolveConfigurationProperty, resolveVariable }) => {
  await requirePlugin(resolveConfigurationProperty);
  const options = await givenOptions(resolveVariable);
  const { configFile } = await import("../dist/cli/load-config.js");
  const path = await resolveConfigurationProperty(["custom", "secretsPath"]);
  const parameter = (name, Value) => ({
    Type: "AWS::SSM::Parameter",
    Properties: { Name: `${path}/${name}`, Type: "String", Value },
  });
  const parts = configParts();
  const addresses = {
    release: version,
    tableName: { Ref: "Table" },
    queueUrl: { Ref: queueId("events") },
    workQueueUrl: { Ref: queueId("work") },
    gatewayUrl: GATEWAY_URL,
    slackUrl: SLACK_URL,
    alarmTopicArn: { Ref: "AlarmTopic" },
  };
  const fields = Object.entries(addresses).flatMap(([key, value]) => [`,"${key}":"`, value, '"']);
  return {
    Metadata: { FleetTriage: { options, configFile: configFile() ?? "" } },
    Resources: {
      ...resourcesFor(options),
      StackParameter: parameter("stack", { "Fn::Join": ["", [`{"configParts":${parts.length}`, ...fields, "}"]] }),
      ...Object.fromEntries(parts.map((part, index) => [`ConfigPart${index}`, parameter(`config/${index}`, part)])),
    },
    Outputs: {
      GatewayUrl: { Description: "Where clusters with a token send their events", Value: GATEWAY_URL },
      SlackUrl: { Description: "Where Slack sends clicks and commands", Value: SLACK_URL },
    },
  };
};
