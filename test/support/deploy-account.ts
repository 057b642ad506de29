// An AWS account on loopback, with as much as `osls deploy` needs to upload its template. It then ends the deploy.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { htmlEscape } from "escape-goat";
import { serve } from "../../lib/runtime/local/loopback.ts";
import { startSsm } from "../../lib/runtime/local/ssm.ts";

export const UPLOADED = "the template is uploaded";

const refusal = (code: string, message: string): [number, string] => [
  400,
  `<ErrorResponse><Error><Code>${code}</Code><Message>${message}</Message></Error></ErrorResponse>`,
];

export async function startAccount() {
  const account: { template?: string; deniesTemplate?: boolean; quota?: number } = { quota: 1000 };
  function answer(action: string): [number, string] {
    const result = (xml: string): [number, string] => [
      200,
      `<${action}Response><${action}Result>${xml}</${action}Result></${action}Response>`,
    ];
    if (action === "GetCallerIdentity") {
      return result("<Account>111122223333</Account><Arn>arn:aws:iam::111122223333:user/deployer</Arn>");
    }
    if (action === "DescribeStacks") {
      return result("<Stacks><member><StackStatus>CREATE_COMPLETE</StackStatus></member></Stacks>");
    }
    if (action === "DescribeStackResource") {
      return result("<StackResourceDetail><PhysicalResourceId>bucket</PhysicalResourceId></StackResourceDetail>");
    }
    if (action !== "GetTemplate") return refusal("ValidationError", action === "ValidateTemplate" ? UPLOADED : action);
    if (account.deniesTemplate) return refusal("AccessDenied", "not allowed to read the template");
    if (!account.template) return refusal("ValidationError", "Stack with id fleet-triage-prod does not exist");
    return result(`<TemplateBody>${htmlEscape(account.template)}</TemplateBody>`);
  }

  const services = await serve(
    createServer(async (request, response) => {
      const body = await text(request);
      if (request.url?.includes("compiled-cloudformation-template.json")) account.template = body;
      if (request.url?.includes("/account-settings")) {
        const AccountLimit = { ConcurrentExecutions: 1000, UnreservedConcurrentExecutions: account.quota };
        const answer = account.quota ? { AccountLimit } : { Message: "not allowed" };
        return void response.writeHead(account.quota ? 200 : 403).end(JSON.stringify(answer));
      }
      const [status, xml] = request.method === "POST" ? answer(String(new URLSearchParams(body).get("Action"))) : [200];
      response.writeHead(status).end(xml);
    }),
  );
  const parameters = new Map<string, string>();
  const ssm = await startSsm(parameters);
  const env = {
    AWS_ACCESS_KEY_ID: "local",
    AWS_SECRET_ACCESS_KEY: "local",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: services.endpoint,
    AWS_ENDPOINT_URL_SSM: ssm.endpoint,
  };
  return Object.assign(account, { parameters, env, close: () => Promise.all([services.close(), ssm.close()]) });
}
