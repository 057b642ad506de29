import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { sum } from "d3-array";
import { fittedConcurrency } from "../../runtime/aws/concurrency.ts";
import type { Connection } from "../shared/connect.ts";
import { type Check, failed, passed, warned } from "./check.ts";

const NAME = "concurrency";
/** Service Quotas takes only a request for more than the default, which is 1,000. */
const RAISE =
  "`aws service-quotas request-service-quota-increase --service-code lambda --quota-code L-B99A9384 --desired-value 1001`";

/** The quota is the region's, less what other functions have reserved. It may have changed since the deploy. */
export async function checkConcurrency({ alarms, concurrency }: Connection): Promise<Check[]> {
  if (!alarms) return [];
  const { AccountLimit } = await new LambdaClient(alarms.client).send(new GetAccountSettingsCommand());
  const quota = AccountLimit?.UnreservedConcurrentExecutions;
  if (quota === undefined) throw new Error("Lambda did not give the account's quota");

  const [deployed, wanted] = [sum(concurrency.deployed), sum(concurrency.wanted)];
  const fitting = sum(fittedConcurrency(concurrency.wanted, quota));
  const detail = `Lambda runs ${quota} instances at once in this account, and the queues take up to ${deployed}`;
  if (deployed > fitting) {
    const fix = `Deploy again, with credentials that have lambda:GetAccountSettings. The queues then take ${fitting}.`;
    return [failed(NAME, `${detail}, so a storm could turn clusters and clicks away, and make dead letters`, fix)];
  }
  if (deployed < fitting)
    return [warned(NAME, `${detail}, which suited a lower quota`, `Deploy again, and they take ${fitting}.`)];
  if (deployed === wanted) return [passed(NAME, detail)];
  const fix = `For a large fleet, or if other functions share the account, ask for more with ${RAISE}. Then deploy again.`;
  return [warned(NAME, `${detail} instead of ${wanted}, so alerts are later in a storm`, fix)];
}
