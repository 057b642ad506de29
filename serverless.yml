# Sizes, timeouts, queues and permissions are in infra/settings.json, which `triage local` reads too.
service: fleet-triage
configValidationMode: error

plugins:
  - ./infra/redeploy.cjs

# One that is left empty keeps its value from the last deploy, and "none" removes it.
params:
  default:
    # Who else may send to the events queue: account ids and ARNs of roles, SNS topics or EventBridge rules,
    # joined by commas, or a whole organization.
    senders: ""
    organization: ""
    # Who hears when fleet-triage itself fails.
    alarmEmail: ""
    # "none" where policy forbids a public function URL, and "public" to have it back.
    gatewayUrl: ""
    slackUrl: ""

provider:
  name: aws
  runtime: nodejs24.x
  architecture: arm64
  stage: prod
  region: ${opt:region, env:AWS_REGION, "us-east-1"}
  logRetentionInDays: 30
  logs:
    # Lambda's own lines for each invocation that went well would be nearly all of the log.
    lambda: { logFormat: JSON, systemLogLevel: WARN }
  versionFunctions: false

custom:
  secretsPath: /${self:service}/${sls:stage}

package:
  individually: true
  excludeDevDependencies: false

functions: ${file(infra/functions.cjs):functions}

resources:
  - ${file(infra/storage.cjs):resources}
  - ${file(infra/functions.cjs):resources}
  - ${file(infra/directory.cjs):resources}
  - ${file(infra/monitoring.cjs):resources}
