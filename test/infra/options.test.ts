import { expect, test } from "vitest";
import { optionsIn, resourcesFor } from "../../infra/options.cjs";
import { closeUrls } from "../../infra/public-urls.cjs";
import storage from "../../infra/storage.cjs";

const NOTHING = { senders: "", organization: "", alarmEmail: "", gatewayUrl: "", slackUrl: "" };
const topic = "arn:aws:sns:eu-west-1:111122223333:events";
const rule = "arn:aws:events:eu-west-1:111122223333:rule/fleet/kubernetes";

test("a topic and a rule may send as their services, and no other topic or rule may", () => {
  const options = { ...NOTHING, senders: `${topic},${rule}` };
  const Resources = resourcesFor(options);
  const from = (Service, arn) => ({
    Effect: "Allow",
    Action: ["sqs:SendMessage"],
    Principal: { Service },
    Condition: { ArnEquals: { "aws:SourceArn": [arn] } },
  });
  expect(Resources.EventsQueuePolicy.Properties.PolicyDocument.Statement).toMatchObject([
    { Effect: "Deny", Condition: { Bool: { "aws:PrincipalIsAWSService": "false" } } },
    from("sns.amazonaws.com", topic),
    from("events.amazonaws.com", rule),
  ]);
  expect(optionsIn({ Resources })).toEqual(options);
});

test("the queue's key is one that those services can use", () => {
  const { Properties } = storage.resources().Resources.EventsQueue;
  expect([Properties.SqsManagedSseEnabled, Properties.KmsMasterKeyId]).toEqual([true, undefined]);
});

test.each(["*", "arn:aws:sns:eu-west-1:111122223333:*", "arn:aws:events:eu-west-1:111122223333:event-bus/default"])(
  "%s is refused as a sender",
  (senders) => expect(() => resourcesFor({ ...NOTHING, senders })).toThrow(`not "${senders}"`),
);

test("a URL is public or none, so that a slip of the pen leaves none open", () => {
  expect(() => closeUrls({}, { gatewayUrl: "off" })).toThrow('takes public or none, not "off"');
});
