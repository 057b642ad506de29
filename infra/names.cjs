const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

/** CloudFormation's logical ids. Changing one replaces its resource. */
exports.queueId = (queue) => `${capitalised(queue)}Queue`;
exports.deadLettersId = (queue) => `${capitalised(queue)}DeadLetters`;
exports.functionId = (functionName) => `${capitalised(functionName)}LambdaFunction`;
exports.urlId = (functionName) => `${capitalised(functionName)}LambdaFunctionUrl`;
exports.roleId = (functionName) => `${capitalised(functionName)}Role`;
exports.logGroupId = (functionName) => `${capitalised(functionName)}LogGroup`;

exports.SHIPPED_CONFIG = "dist/functions/config.json";
exports.SHIPPED_ROLE = "dist/functions/runbook-role.json";

exports.arnOf = (id) => ({ "Fn::GetAtt": [id, "Arn"] });
exports.policy = (Statement) => ({ Version: "2012-10-17", Statement });

/** osls prints the stack of whatever these files throw. */
exports.refusal = (message) => Object.assign(new Error(message), { stack: message });
