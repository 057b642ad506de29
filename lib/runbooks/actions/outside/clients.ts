// The calls that actions make outside the clusters. Specs import only its type, so only the work function loads an SDK.

import * as sfn from "@aws-sdk/client-sfn";
import * as ssm from "@aws-sdk/client-ssm";
import { clientOptions } from "../../../core/aws/client-options.ts";
import { seconds } from "../../../core/time.ts";
import type { WebhookCall } from "../../../core/webhook/send.ts";
import { sendWebhook } from "../../../core/webhook/send.ts";

export interface ClientPorts {
  readSecret(parameter: string): Promise<string>;
  now(): number;
  timeout?: number;
}

export type Clients = ReturnType<typeof createClients>;

export type AwsOptions = ssm.SSMClientConfig & sfn.SFNClientConfig;

export function createClients({ readSecret, now, timeout = seconds(10) }: ClientPorts, aws: AwsOptions) {
  // The run is retried as a whole, and the kill switch is read before it is.
  const options = { ...clientOptions, maxAttempts: 1, ...aws };
  const [systems, states] = [new ssm.SSMClient(options), new sfn.SFNClient(options)];
  return {
    readSecret,
    sendWebhook: (webhook: Omit<WebhookCall, "now" | "timeout">) => sendWebhook({ ...webhook, now: now(), timeout }),
    startAutomation: (input: ssm.StartAutomationExecutionRequest) =>
      systems.send(new ssm.StartAutomationExecutionCommand(input)),
    getAutomation: (input: ssm.GetAutomationExecutionRequest) =>
      systems.send(new ssm.GetAutomationExecutionCommand(input)),
    describeStateMachine: (input: sfn.DescribeStateMachineInput) =>
      states.send(new sfn.DescribeStateMachineCommand(input)),
    startExecution: (input: sfn.StartExecutionInput) => states.send(new sfn.StartExecutionCommand(input)),
    describeExecution: (input: sfn.DescribeExecutionInput) => states.send(new sfn.DescribeExecutionCommand(input)),
  };
}
