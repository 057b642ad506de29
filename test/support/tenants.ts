const START = Date.UTC(2026, 2, 1, 2);

function lacksSecret(cluster: string, tenant: number, fromMinute: number) {
  return [0, 1, 2, 4, 8, 12].map((minute, index) => ({
    clusterName: cluster,
    metadata: { name: "cart-0.mount", namespace: `tenant-${tenant}` },
    involvedObject: { kind: "Pod", namespace: `tenant-${tenant}`, name: "cart-0" },
    type: "Warning",
    reason: "FailedMount",
    message: 'MountVolume.SetUp failed for volume "tls" : secret "cart-tls" not found',
    count: index + 1,
    firstTimestamp: new Date(START + fromMinute * 60_000),
    lastTimestamp: new Date(START + (fromMinute + minute) * 60_000),
  }));
}

/** One tenant fails in east. Seven then fail alike in west, where only east's incident sets that one apart. */
export const joiningTenants = () => [
  ...lacksSecret("east", 0, 0),
  ...[0, 1, 2, 3, 4, 5, 6].flatMap((tenant) => lacksSecret("west", tenant, 5)),
];
