// The agent holds a value for every object of its cluster. Packed, each takes a fraction of the memory.
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** Equal values give equal text, so a change shows at a glance. */
export type Packed<Value> = string & { unpacked?: Value };

/** What most states and revisions say. It only makes them smaller, and any text would do. */
const USUAL = [
  '{"workload":{"kind":"Deployment","name":"","number":1,"generation":1,"template":"","seal":"","settings":{"":{',
  '"service account":"default","volume ":"#","image":"","cpu limit":"","memory limit":"","cpu request":"",',
  '"memory request":"","liveness probe":"http :/healthz delay=0s timeout=1s period=10s failures=3",',
  '"readiness probe":"","variable ":"#","arguments":"#","ports":"#","mounts":"#","release":{"tool":"helm",',
  '"kind":"Service","kind":"EndpointSlice","replicas":{"desired":0,"ready":0},"conditions":[]}',
  '{"type":"Available","status":"True","reason":"MinimumReplicasAvailable","message":"Deployment has minimum ',
  'availability."},{"type":"Progressing","status":"True","reason":"NewReplicaSetAvailable","message":"ReplicaSet ',
  'has successfully progressed."},{"type":"state","cluster":"","object":{"kind":"Pod","namespace":"","name":"",',
  '"uid":""},"owner":{"kind":"ReplicaSet","name":""},"createdAt":1,"conditions":[{"type":',
  '"PodReadyToStartContainers","status":"True","since":1000},{"type":"Initialized","status":"True","since":1000},',
  '{"type":"Ready","status":"True","since":1000},{"type":"ContainersReady","status":"True","since":1000},',
  '{"type":"PodScheduled","status":"True","since":1000}],"phase":"Running","node":"","containers":[{"name":"",',
  '"init":false,"image":"","memoryLimit":"","ready":true,"restarts":0,"running":{"since":1000}}]}',
].join("");

/** Small buffers, since zlib sets them up anew for each value. */
const OPTIONS = { dictionary: Buffer.from(USUAL), windowBits: 12, memLevel: 4, chunkSize: 1024 };

export const pack = <Value>(value: Value): Packed<Value> =>
  deflateRawSync(JSON.stringify(value), OPTIONS).toString("latin1");

export const unpack = <Value>(packed: Packed<Value>): Value =>
  JSON.parse(inflateRawSync(Buffer.from(packed, "latin1"), OPTIONS).toString());
