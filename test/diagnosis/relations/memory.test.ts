import { expect, test } from "vitest";
import { causes, event, found, pod } from "../../support/related.ts";

const RUNC =
  "failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process:";

function unstarted(memory, reason, ...errors) {
  const status = { ready: false, state: { waiting: { reason: "ContainerCreating" } } };
  const own = pod("web", { resources: { limits: { memory } } }, { status, age: 90 });
  const lead = reason === "Failed" ? "Error:" : "Failed to create pod sandbox: rpc error: code = Unknown desc =";
  return [own, ...errors.map((error) => event(own, reason, `${lead} ${RUNC} ${error}`))];
}

test.each([
  ["FailedCreatePodSandBox", "can't get final child's PID from pipe: EOF"],
  ["Failed", "error during container init: read init-p: connection reset by peer"],
])("a tiny memory limit explains %s: %s", async (reason, error) => {
  expect(await found(unstarted("5Mi", reason, error))).toMatchObject([
    { cause: "container.oom-killed", why: expect.stringContaining("whose memory limit is 5Mi") },
  ]);
  for (const memory of ["512Mi", undefined])
    expect(await causes(unstarted(memory, reason, error))).not.toContain("container.oom-killed");
  const named = "container init was OOM-killed (memory limit too low?)";
  expect(await causes(unstarted("5Mi", reason, error, named))).toEqual(["container.oom-killed"]);
});

test("a pod that got past the runtime fails for another reason", async () => {
  const [own, died] = unstarted("5Mi", "FailedCreatePodSandBox", "can't get final child's PID from pipe: EOF");
  own.status.containerStatuses[0].state.waiting.reason = "ImagePullBackOff";
  expect(await causes([own, died])).toContain("image.pull-backoff");
  expect(await causes([own, died])).not.toContain("container.oom-killed");
});
