import { expect, test } from "vitest";
import { readLastWords } from "../../../lib/diagnosis/causes/last-words/read.ts";

test.each([
  [
    "dependency-unreachable",
    'psycopg2.OperationalError: connection to server at "db" (10.96.0.4), port 5432 failed: timeout expired',
    "db:5432",
  ],
  [
    "dependency-unreachable",
    'psql: error: connection to server at "db" (10.96.0.4), port 5432 failed: Connection refused\n\tIs the server running on that host and accepting TCP/IP connections?',
    "db:5432",
  ],
  [
    "name-unresolved",
    "redis.exceptions.ConnectionError: Error -5 connecting to redis:6379. No address associated with hostname.",
    "redis",
  ],
  ["dependency-unreachable", "redis.exceptions.TimeoutError: Timeout connecting to server"],
  [
    "dependency-unreachable",
    "Unhandled exception. Microsoft.Data.SqlClient.SqlException (0x80131904): A network-related or instance-specific error occurred while establishing a connection to SQL Server. The server was not found or was not accessible.",
  ],
  [
    "dependency-unreachable",
    "Error: P1001: Can't reach database server at `db:5432`\n\nPlease make sure your database server is running at `db:5432`.",
    "db:5432",
  ],
  [
    "login-refused",
    "Error: P1000: Authentication failed against database server at `db`, the provided database credentials for `ann` are not valid.",
  ],
  [
    "dependency-unreachable",
    "Error: Connection terminated due to connection timeout\n    at Client._connectionCallback (/app/node_modules/pg-pool/index.js:45:11)\n\nNode.js v20.1.0",
  ],
  ["dependency-unreachable", "2026/03/03 12:00:00 nats: no servers available for connection"],
  [
    "name-unresolved",
    "2026/03/03 12:00:00 rpc error: code = Unavailable desc = name resolver error: produced zero addresses",
  ],
  ["name-unresolved", "Error: 14 UNAVAILABLE: Name resolution failed for target dns:cart:7070", "cart"],
  [
    "name-unresolved",
    'grpc._channel._InactiveRpcError: <_InactiveRpcError of RPC that terminated with:\n\tstatus = StatusCode.UNAVAILABLE\n\tdetails = "DNS resolution failed for cart:7070: C-ares status is not ARES_SUCCESS qtype=A name=cart is_balancer=0: Domain name not found"\n>',
    "cart",
  ],
  ["name-unresolved", "nc: bad address 'db'", "db"],
  ["name-unresolved", "** (DBConnection.ConnectionError) tcp connect (db:5432): non-existing domain - :nxdomain", "db"],
  [
    "dependency-unreachable",
    "curl: (7) Failed to connect to db port 80 after 3 ms: Couldn't connect to server",
    "db:80",
  ],
  ["dependency-unreachable", "wait-for-it.sh: timeout occurred after waiting 15 seconds for db:5432", "db:5432"],
  [
    "tls-failed",
    "curl: (60) SSL certificate problem: unable to get local issuer certificate\nMore details here: https://curl.se/docs/sslcerts.html\n\ncurl failed to verify the legitimacy of the server and therefore could not\nestablish a secure connection to it. To learn more about this situation and\nhow to fix it, please visit the web page mentioned above.",
  ],
  [
    "port-taken",
    "(98)Address already in use: AH00072: make_sock: could not bind to address 0.0.0.0:80\nno listening sockets available, shutting down\nAH00015: Unable to open logs",
    "port 80",
  ],
  [
    "permission-denied",
    "(13)Permission denied: AH00072: make_sock: could not bind to address 0.0.0.0:80\nno listening sockets available, shutting down\nAH00015: Unable to open logs",
    "port 80",
  ],
  [
    "port-taken",
    "Address already in use\nPort 5000 is in use by another program. Either identify and stop that program, or start the server with a different port.",
    "port 5000",
  ],
  [
    "port-taken",
    "1:M 03 Mar 2026 12:00:00.000 # Warning: Could not create server TCP listening socket *:6379: bind: Address already in use\n1:M 03 Mar 2026 12:00:00.000 # Failed listening on port 6379 (tcp), aborting.",
    "port 6379",
  ],
  [
    "permission-denied",
    'level=error ts=2026-03-03T12:00:00Z caller=query_logger.go:87 component=activeQueryTracker msg="Error opening query log file" file=/prometheus/queries.active err="open /prometheus/queries.active: permission denied"\npanic: Unable to create mmap-ed active query log\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/cmd/prometheus/main.go:597 +0x6713',
  ],
  ["permission-denied", "sqlite3.OperationalError: attempt to write a readonly database"],
  ["permission-denied", 'error: failed switching to "redis": operation not permitted'],
  [
    "config-invalid",
    'initdb: error: directory "/var/lib/postgresql/data" exists but is not empty\ninitdb: detail: It contains a lost+found directory, perhaps due to it being a mount point.\ninitdb: hint: Using a mount point directly as the data directory is not recommended.\nCreate a subdirectory under the mount point.',
  ],
  [
    "config-invalid",
    "thread 'main' panicked at src/main.rs:4:40:\ncalled `Result::unwrap()` on an `Err` value: NotPresent\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
  ],
  ["config-invalid", "error: Environment variable not found: DATABASE_URL.\n  -->  schema.prisma:10", "DATABASE_URL"],
  [
    "config-invalid",
    "decouple.UndefinedValueError: SECRET_KEY not found. Declare it as envvar or define a default value.",
    "SECRET_KEY",
  ],
  [
    "config-invalid",
    '** (System.EnvError) could not fetch environment variable "DB_URL" because it is not set',
    "DB_URL",
  ],
  [
    "config-invalid",
    "Error parsing command line arguments: unknown long flag '--foo'\nprometheus: error: unknown long flag '--foo'",
    "--foo",
  ],
  ["config-invalid", "Error: unknown shorthand flag: 'x' in -x\nUsage:\n  app [flags]", "-x"],
  ["config-invalid", 'invalid value "x" for flag -port: parse error\nUsage of /app:\n  -port int'],
  ["config-invalid", 'Error: unknown command "srve" for "app"\nRun \'app --help\' for usage.'],
  [
    "config-invalid",
    "2026-03-03T12:00:00.000000Z 0 [ERROR] [MY-000067] [Server] unknown variable 'foo=1'.\n2026-03-03T12:00:00.000000Z 0 [ERROR] [MY-010119] [Server] Aborting",
  ],
  [
    "config-invalid",
    '2026-03-03 12:00:00.000 GMT [1] LOG:  unrecognized configuration parameter "foo" in file "/etc/postgresql.conf" line 3\n2026-03-03 12:00:00.000 GMT [1] FATAL:  configuration file "/etc/postgresql.conf" contains errors',
  ],
  ["config-invalid", "[ALERT]    (1) : config : Fatal errors found in configuration."],
  [
    "config-invalid",
    "AH00526: Syntax error on line 5 of /usr/local/apache2/conf/httpd.conf:\nInvalid command 'Foo', perhaps misspelled or defined by a module not included in the server configuration",
  ],
  ["config-invalid", "/etc/coredns/Corefile:5 - Error during parsing: Unknown directive 'proxy'"],
  [
    "config-invalid",
    "Error: failed to get config: cannot unmarshal the configuration: decoding failed due to the following error(s):\n\n'exporters' unknown type: \"logging\"",
  ],
  ["config-invalid", '2026-03-03 12:00:00.000 UTC FATAL:  database "shop" does not exist'],
  ["module-missing", 'ERROR:    Error loading ASGI app. Could not import module "main".'],
  [
    "module-missing",
    "Can't locate DBI.pm in @INC (you may need to install the DBI module) (@INC contains: /etc/perl) at a.pl line 1.\nBEGIN failed--compilation aborted at a.pl line 1.",
  ],
  [
    "command-invalid",
    'npm error Missing script: "start"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run',
  ],
  ["command-invalid", "no main manifest attribute, in /app.jar"],
  ["command-invalid", "/usr/bin/env: 'bash\\r': No such file or directory"],
  ["command-invalid", "/bin/sh: /app/start.sh: No such file or directory"],
  ["command-invalid", "[dumb-init] /app/start: No such file or directory"],
  ["native-crash", "Fatal glibc error: CPU does not support x86-64-v2"],
  ["heap-exhausted", "Out of memory."],
  ["login-refused", "redis.exceptions.AuthenticationError: Authentication required."],
  ["login-refused", "2026/03/03 12:00:00 nats: Authorization Violation"],
  [
    "login-refused",
    "Caused by: java.sql.SQLException: null,  message from server: \"Host '10.0.0.1' is not allowed to connect to this MySQL server\"",
  ],
  [
    "login-refused",
    "2026/03/03 12:00:00 code: 516, message: default: Authentication failed: password is incorrect, or there is no user with such name.",
  ],
  ["dependency-full", "redis.exceptions.ReadOnlyError: You can't write against a read only replica."],
  [
    "migration-failed",
    "Error: P3009\n\nmigrate found failed migrations in the target database, new migrations will not be applied.",
  ],
  [
    "migration-failed",
    "Caused by: org.hibernate.tool.schema.spi.SchemaManagementException: Schema-validation: missing table [orders]",
  ],
  [
    "rbac-denied",
    'E0303 12:00:00.000000 1 reflector.go:150] failed to list *v1.Pod: pods is forbidden: User "system:serviceaccount:a:b" cannot list resource "pods" in API group "" at the cluster scope\n{"level":"error","msg":"problem running manager","error":"failed to wait for pod caches to sync: timed out waiting for cache to be synced for Kind *v1.Pod"}',
    "pods",
  ],
  [
    "crd-missing",
    '{"level":"error","msg":"if kind is a CRD, it should be installed before calling Start","kind":"Foo.a.io","error":"no matches for kind \\"Foo\\" in version \\"a.io/v1\\""}\n{"level":"error","msg":"Could not wait for Cache to sync","error":"failed to wait for foo caches to sync: timed out waiting for cache to be synced for Kind *v1.Foo"}\n{"level":"info","msg":"Stopping and waiting for non leader election runnables"}\n{"level":"info","msg":"Wait completed, proceeding to shutdown the manager"}\n{"level":"error","logger":"setup","msg":"problem running manager","error":"failed to wait for foo caches to sync: timed out waiting for cache to be synced for Kind *v1.Foo"}',
    "Foo",
  ],
  [
    "cloud-denied",
    "Caused by: software.amazon.awssdk.services.s3.model.S3Exception: The AWS Access Key Id you provided does not exist in our records. (Service: S3, Status Code: 403)",
  ],
  [
    "cloud-denied",
    "2026/03/03 12:00:00 rpc error: code = PermissionDenied desc = Permission 'secretmanager.versions.access' denied for resource 'projects/a/secrets/b' (or it may not exist).",
  ],
  ["unhandled-error", "/app/a.rb:3:in 'Integer#/': divided by 0 (ZeroDivisionError)\n\tfrom /app/a.rb:3:in '<main>'"],
])("%s is read in %j", (cause, log, subject?: string) => {
  expect(readLastWords({ log, exitCode: 1 })).toMatchObject({
    cause: `container.${cause}`,
    ...(subject && { subject }),
  });
});

test.each([
  ["ERROR cache: connection refused\npanic: runtime error: index out of range", "container.unhandled-error"],
  ["psql: error: connection refused\nINFO connected to db", undefined],
  ["ERROR open /a: permission denied\nERROR failed to wait for pod caches to sync", undefined],
])("an earlier error is not blamed in %j", (log, cause) => {
  expect(readLastWords({ log, exitCode: 1 })?.cause).toBe(cause);
});
