import type { APIGatewayProxyEventV2, Context } from "aws-lambda";
import { type HttpResponse, httpRequest } from "../lib/core/aws/http.ts";
import { seconds } from "../lib/core/time.ts";
import { within } from "../lib/core/within.ts";
import { createGateway } from "../lib/intake/gateway/gateway.ts";
import { awsConfig } from "../lib/runtime/aws/config.ts";
import { awsMeter } from "../lib/runtime/aws/metrics.ts";
import { awsPorts, eventsSender, logger } from "../lib/runtime/aws/ports.ts";
import { awsVerifier } from "../lib/runtime/aws/verifier.ts";
import { gatewayParts } from "../lib/runtime/gateway.ts";

const base = awsPorts();
const gateway = createGateway({
  ...base,
  ...gatewayParts(base, awsConfig(base.table)),
  authenticate: awsVerifier(base.table).authenticate,
  enqueue: eventsSender(),
  inTime: (step) => within(seconds(2), step),
});
const metered = awsMeter();

export async function handler(event: APIGatewayProxyEventV2, context: Context): Promise<HttpResponse> {
  logger.addContext(context);
  return metered((count) => gateway(httpRequest(event), count));
}
