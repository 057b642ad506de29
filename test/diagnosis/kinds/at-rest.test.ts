// What operators leave on the objects of a healthy cluster for hours, each beside the nearest real fault.
import { expect, test } from "vitest";
import { at, causes, condition, object, read } from "./support.ts";

const is = (type, status, reason = undefined, message = undefined) => condition(type, status, 5, reason, message);
const unready = (reason, message = undefined) => is("Ready", "False", reason, message);
const annotated = (key, value) => ({ metadata: { annotations: { [key]: value } } });

function of(type, conditions, { status, ...rest } = {}) {
  const [kind, ...group] = type.split(".");
  return object(kind, { conditions, ...status }, { apiVersion: `${group.join(".")}/v1`, ...rest });
}

const GATEWAY = "Gateway.gateway.networking.k8s.io";
const HOST = "BareMetalHost.metal3.io";
const POSTGRES = "Cluster.postgresql.cnpg.io";
const SET = "MachineSet.cluster.x-k8s.io";
const UNASSIGNED = is("Programmed", "False", "AddressNotAssigned");
const UNHEALTHY = is("Healthy", "False", "UnhealthyPackageRevision");
const SPARE = [unready("NotProvisioned"), is("Progressing", "False", "NotProgressing")];
const target = (message) => of("BackupTarget.longhorn.io", [is("Unavailable", "True", "Unavailable", message)]);
const cloud = (state) =>
  of("Instance.ec2.aws.upbound.io", [unready("Unavailable")], { status: { atProvider: { state } } });
const drained = (replicas) =>
  of(SET, [unready("DrainingFailed @ Machine/a")], { spec: { replicas: 0 }, status: { replicas } });
const causesIn = (raw) => causes(read(raw, at(12 * 60)));

test.each([
  ["an old revision", of("ProviderRevision.pkg.crossplane.io", [UNHEALTHY], { spec: { desiredState: "Inactive" } })],
  [
    "a package that waits to be activated",
    of("Provider.pkg.crossplane.io", [
      is("Installed", "False", "InactivePackageRevision"),
      is("Healthy", "Unknown", "UnknownPackageRevisionHealth"),
    ]),
  ],
  ["an archived revision", of("ClusterObjectSet.olm.operatorframework.io", [is("Available", "Unknown", "Archived")])],
  ...["Removed", "Unmanaged"].map((managementState) => [
    `a component that is ${managementState}`,
    of("Console.operator.openshift.io", [is("Available", "False")], { spec: { managementState } }),
  ]),
  [
    "an autoscaler that is held",
    of(
      "ScaledObject.keda.sh",
      [unready("ScaledObjectCheckFailed")],
      annotated("autoscaling.keda.sh/paused-replicas", "0"),
    ),
  ],
  [
    "what its operator is told to leave",
    of(POSTGRES, [unready()], annotated("cnpg.io/reconciliationLoop", "disabled")),
  ],
  [
    "what is managed elsewhere",
    of("AWSCluster.infrastructure.cluster.x-k8s.io", [unready()], annotated("cluster.x-k8s.io/managed-by", "")),
  ],
  [
    "what is paused until a date",
    of("HostedCluster.hypershift.openshift.io", [
      is("Available", "False", "WaitingForAvailable"),
      is("ReconciliationActive", "False", "ReconciliationPaused"),
    ]),
  ],
  ["an upgrade that waits for its turn", of(POSTGRES, [unready()], { status: { phase: "Cluster upgrade delayed" } })],
  [
    "a rollout that is slow on purpose",
    of("Route.serving.knative.dev", [is("Ready", "Unknown", "RolloutInProgress", "A gradual rollout is under way")]),
  ],
  [
    "a plan that waits for a person",
    of("Terraform.infra.contrib.fluxcd.io", [is("Ready", "Unknown", "Planned", "Set approvePlan to approve it")]),
  ],
  ["a stopped cloud machine", cloud("stopped")],
  ["one that is starting again", cloud("starting")],
  [
    "a stopped cloud database",
    of("DBInstance.rds.services.k8s.aws", [unready()], { status: { dbInstanceStatus: "stopped" } }),
  ],
  [
    "what has no replicas and so no pods",
    of("Prometheus.monitoring.coreos.com", [is("Available", "False", "StatefulSetNotFound")], {
      spec: { replicas: 0 },
    }),
  ],
  [
    "a policy that selects nothing",
    of("NodeNetworkConfigurationPolicy.nmstate.io", [
      is("Available", "False", "NoMatchingNode"),
      is("Ignored", "True"),
    ]),
  ],
  ["an emptied set of machines", drained(0)],
  ["the trace of a deleted machine", of("MachineDeployment.cluster.x-k8s.io", [unready("Deleted @ Machine/a")])],
  ["a spare host", of(HOST, SPARE)],
  ["a detached host", of(HOST, [unready("Detached")])],
  ["a backup target that was never set", target("backup target URL is empty")],
  ["a boot source with no image", of("DataSource.cdi.kubevirt.io", [unready("NotFound", "PVC not found")])],
  ["a stage before its first promotion", of("Stage.kargo.akuity.io", [unready("NoFreight")])],
  [
    "the autoscaler of a revision with no route",
    of("PodAutoscaler.autoscaling.internal.knative.dev", [unready("TimedOut")], {
      spec: { reachability: "Unreachable" },
    }),
  ],
  ...["Provisioning", "WaitingForReceiver"].map((printableStatus) => [
    `a virtual machine that is ${printableStatus}`,
    of("VirtualMachine.kubevirt.io", [unready("VMINotExists")], { status: { printableStatus } }),
  ]),
  ["a condition as it was born", of("ClusterDeployment.hive.openshift.io", [is("Ready", "Unknown", "Initialized")])],
  [
    "a store that cannot be checked",
    of("SecretStore.external-secrets.io", [is("Ready", "Unknown", "ValidationUnknown")]),
  ],
  ["a Gateway with a left-over Ready", of(GATEWAY, [unready("ListenersNotReady"), is("Programmed", "True")])],
  ["a Gateway of Cilium with no address", of(GATEWAY, [UNASSIGNED], { spec: { gatewayClassName: "cilium" } })],
])("%s is no fault", (_, raw) => {
  expect(causesIn(raw)).toEqual([]);
});

test.each([
  ["the active revision", of("ProviderRevision.pkg.crossplane.io", [UNHEALTHY], { spec: { desiredState: "Active" } })],
  [
    "what only Flux is told to leave",
    of(POSTGRES, [unready()], annotated("kustomize.toolkit.fluxcd.io/reconcile", "disabled")),
  ],
  ["a cloud machine that is gone", cloud("terminated")],
  ["an error in what has no replicas", of(POSTGRES, [unready("ReconcileFailed")], { spec: { instances: 0 } })],
  ["a set whose last machine will not drain", drained(1)],
  ["a host that is still being provisioned", of(HOST, [SPARE[0], is("Progressing", "True", "Provisioning")])],
  ["a spare host that cannot be reached", of(HOST, [...SPARE, is("Manageable", "False", "PowerFailure")])],
  ["a backup target that refuses", target("AccessDenied")],
  ["what no controller manages", of("SQLInstance.sql.cnrm.cloud.google.com", [unready("Unmanaged")])],
  ["a machine that has gone silent", of("Machine.cluster.x-k8s.io", [is("Ready", "Unknown", "ReadyUnknown")])],
  ["another Gateway with no address", of(GATEWAY, [UNASSIGNED], { spec: { gatewayClassName: "istio" } })],
])("%s is a fault", (_, raw) => {
  expect(causesIn(raw)).toEqual(["resource.unhealthy"]);
});

test.each([
  [["initializing"], {}, [{ message: "status.state is initializing", firstSeen: at(5) }]],
  [["initializing", "ready"], {}, []],
  [["initializing", "paused"], {}, []],
  [["initializing"], { unmanaged: true }, []],
])("a Percona cluster that is initializing, and has been %j with the spec %j", (states, spec, faults) => {
  const conditions = states.map((state) => is(state, "True"));
  const raw = of("PerconaServerMongoDB.psmdb.percona.com", conditions, { spec, status: { state: "initializing" } });
  expect(read(raw, at(12 * 60)).faults).toMatchObject(faults);
});
