// An osls plugin for what a deploy has to know about its account, and about the deploy before it.
const { randomBytes } = require("node:crypto");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { functionId, roleId } = require("./names.cjs");
const { NONE, optionsIn, resourcesFor } = require("./options.cjs");
const { closeUrls, PUBLIC, URL_OPTIONS } = require("./public-urls.cjs");
const settings = require("./settings.json");

/** For commands, which read the `stack` parameter. */
function addToDirectory({ Resources }, key, value) {
  Resources.StackParameter.Properties.Value["Fn::Join"][1].splice(1, 0, `,"${key}":${JSON.stringify(value)}`);
}

/** osls adds each function's role to its `DependsOn`. The function names its role anyway, so cfn-lint objects. */
function dropNeedlessOrder({ Resources }) {
  for (const name of Object.keys(settings.functions)) {
    const lambda = Resources[functionId(name)];
    lambda.DependsOn = lambda.DependsOn.filter((id) => id !== roleId(name));
  }
}

module.exports = class Redeploy {
  constructor(serverless, options, { log }) {
    this.options = options;
    this.serverless = serverless;
    this.provider = serverless.getProvider("aws");
    this.log = log;
    this.hooks = {
      "before:aws:package:finalize:saveServiceState": () => {
        const template = serverless.service.provider.compiledCloudFormationTemplate;
        dropNeedlessOrder(template);
        closeUrls(template, template.Metadata.FleetTriage.options, this.provider.getStage());
      },
      // The template is final by now, even one from `--package`, and nothing in the account has changed.
      "before:aws:deploy:deploy:createStack": () => this.carryOver(),
      "after:deploy:deploy": () => this.reportLatePush(),
    };
  }

  /** The SDK that osls has, which its settings for a client are made for. */
  sdk(name) {
    return createRequire(join(this.serverless.config.serverlessPath, "/"))(`@aws-sdk/client-${name}`);
  }

  async carryOver() {
    const template = this.serverless.service.provider.compiledCloudFormationTemplate;
    const deployed = await this.deployedTemplate();
    this.refuseLostConfig(template, deployed);
    this.keepOptions(template, deployed);
    await this.fitQuota(template, deployed);
    if (deployed.Resources?.Table) await this.takeOverFromPushes(template);
    else await this.replaceLeftSecret();
  }

  /** Nothing when the stack has no directory, in which case nothing can have been pushed. */
  async pushesAgainst({ Resources }) {
    const { GetParameterCommand, SSMClient } = this.sdk("ssm");
    const client = await this.provider.getAwsSdkV3Config();
    const found = await new SSMClient(client)
      .send(
        new GetParameterCommand({ Name: `${this.serverless.service.custom.secretsPath}/stack`, WithDecryption: true }),
      )
      .catch((error) => (error.name === "ParameterNotFound" ? undefined : Promise.reject(error)));
    if (!found) return undefined;
    const { tableName, lastPush = 0 } = JSON.parse(found.Parameter.Value);
    const parts = Object.keys(Resources).filter((id) => id.startsWith("ConfigPart"));
    const encoded = parts.map((_, index) => Resources[`ConfigPart${index}`].Properties.Value).join("");
    const { pushesAtDeploy, tableNamed } = await import("../dist/cli/before-deploy.js");
    return pushesAtDeploy(tableNamed(tableName, client), lastPush, JSON.parse(Buffer.from(encoded, "base64")));
  }

  /** The template says which pushes it replaces, so a deploy that fails and rolls back leaves them in force. */
  async takeOverFromPushes(template) {
    const { newest, undone } = (await this.pushesAgainst(template)) ?? {};
    if (!newest) return;
    if (undone) {
      const consent = `replacePush=${undone.number}`;
      if (![this.options.param].flat().includes(consent)) {
        throw new this.serverless.classes.Error(
          `${this.describe(undone)} is in force, and this deploy's config would undo it. ` +
            `To keep it, merge in what \`${this.command("show")}\` prints, and push that. To discard it, add \`--param ${consent}\`.`,
        );
      }
      this.log.notice(`${this.describe(undone)} is replaced by this deploy's config.`);
    }
    const { Resources } = template;
    for (const [name, { environment }] of Object.entries(settings.functions)) {
      if (!environment.includes("CONFIG_PATH")) continue;
      Resources[functionId(name)].Properties.Environment.Variables.LAST_PUSH = String(newest);
    }
    addToDirectory(template, "lastPush", newest);
  }

  /** A push that was made while the deploy ran is newer than it. */
  async reportLatePush() {
    const { undone } =
      (await this.pushesAgainst(this.serverless.service.provider.compiledCloudFormationTemplate)) ?? {};
    if (!undone) return;
    throw new this.serverless.classes.Error(
      `The stack is deployed, but its config is not in force. ${this.describe(undone)} came during the deploy. ` +
        `Merge in what \`${this.command("show")}\` prints, and push that.`,
    );
  }

  describe({ number, by, at }) {
    return `Push ${number} (by ${by}, ${new Date(at).toISOString()})`;
  }

  command(name) {
    return `triage config ${name} --stage ${this.provider.getStage()} --region ${this.provider.getRegion()}`;
  }

  /** Empty when there is no such stack. Any other failure stops the deploy. */
  async deployedTemplate() {
    const { CloudFormationClient, GetTemplateCommand } = this.sdk("cloudformation");
    const client = new CloudFormationClient(await this.provider.getAwsSdkV3Config());
    try {
      const answer = await client.send(new GetTemplateCommand({ StackName: this.provider.naming.getStackName() }));
      return JSON.parse(answer.TemplateBody || "{}");
    } catch (error) {
      if (error.name === "ValidationError" && error.message.includes("does not exist")) return {};
      throw error;
    }
  }

  refuseLostConfig(template, deployed) {
    const was = deployed.Metadata?.FleetTriage?.configFile;
    if (!was || template.Metadata.FleetTriage.configFile) return;
    throw new this.serverless.classes.Error(
      `The stack was deployed with ${was}, which is not in this folder, so its routes, pagers and runbooks would be lost. ` +
        "Put the file here. To go back to the defaults, write `{}` in it.",
    );
  }

  keepOptions(template, deployed) {
    const options = { ...template.Metadata.FleetTriage.options };
    for (const [name, value] of Object.entries(optionsIn(deployed))) {
      if (options[name] || !value) continue;
      options[name] = value;
      const undo = URL_OPTIONS.includes(name) ? `${PUBLIC}\` opens it` : `${NONE}\` removes it`;
      this.log.notice(`Keeping ${name}=${value} from the last deploy. \`--param ${name}=${undo}.`);
    }
    Object.assign(template.Resources, resourcesFor(options));
    closeUrls(template, options, this.provider.getStage());
  }

  async concurrencyQuota() {
    const { GetAccountSettingsCommand, LambdaClient } = this.sdk("lambda");
    const client = new LambdaClient(await this.provider.getAwsSdkV3Config());
    return (await client.send(new GetAccountSettingsCommand())).AccountLimit.UnreservedConcurrentExecutions;
  }

  /** A new account may run only 10 instances at once, and the queues must leave some to the other functions. */
  async fitQuota(template, deployed) {
    const quota = await this.concurrencyQuota().catch((error) => {
      this.log.warning(`Cannot read the concurrency quota, which needs lambda:GetAccountSettings: ${error.message}`);
      return deployed.Metadata?.FleetTriage?.lowQuota;
    });
    const limits = Object.values(template.Resources)
      .filter(({ Type }) => Type === "AWS::Lambda::EventSourceMapping")
      .flatMap(({ Properties }) => Properties.ScalingConfig ?? []);
    const wanted = limits.map(({ MaximumConcurrency }) => MaximumConcurrency);
    const { fittedConcurrency } = await import("../dist/cli/before-deploy.js");
    const fitted = fittedConcurrency(wanted, quota ?? Number.POSITIVE_INFINITY);
    addToDirectory(template, "concurrency", { wanted, deployed: fitted });
    if (String(fitted) === String(wanted)) return;

    for (const [index, limit] of limits.entries()) limit.MaximumConcurrency = fitted[index];
    template.Metadata.FleetTriage.lowQuota = quota;
    this.log.notice(
      `Lambda runs only ${quota} instances at once in this account, so the queues get ${fitted.join(" and ")} ` +
        `instead of ${wanted.join(" and ")}. \`triage doctor\` says how to raise that.`,
    );
  }

  /** A removed stack leaves its master secret, but a new table does not know which of its tokens were revoked. */
  async replaceLeftSecret() {
    const { GetParameterCommand, PutParameterCommand, SSMClient } = this.sdk("ssm");
    const client = new SSMClient(await this.provider.getAwsSdkV3Config());
    const path = this.serverless.service.custom.secretsPath;
    const exists = (Name) =>
      client.send(new GetParameterCommand({ Name })).then(
        () => true,
        (error) => (error.name === "ParameterNotFound" ? false : Promise.reject(error)),
      );
    const Name = `${path}/master-secret`;
    // A stack of another name may be using this path.
    if (!(await exists(Name)) || (await exists(`${path}/stack`))) return;
    const Value = randomBytes(32).toString("base64url");
    await client.send(new PutParameterCommand({ Name, Value, Type: "SecureString", Overwrite: true }));
    this.log.notice("Replaced the master secret that a removed stack left. Every cluster needs a new token.");
  }
};
