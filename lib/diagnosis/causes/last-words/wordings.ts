// What runtimes, loaders and client libraries write when they give up. The first that fits a line wins.

export interface LogWording {
  cause: string;
  /** A group called `name` is the subject. It must take time linear in the line. */
  says: RegExp;
  /** The subject, or the part of the line that gives it. */
  about?: "peer" | "host" | "port" | "path" | { name: string };
  /** No program goes on after this, so whatever follows it is a usage text or clean-up. */
  final?: true;
  /** It wraps another error, which is the better answer if the log has it. */
  vague?: true;
  /** It means this only with one of these exit codes. */
  exits?: number[];
}

type WordingOptions = Omit<LogWording, "cause" | "says">;
const kind = (cause: string, options: WordingOptions, ...patterns: RegExp[]): LogWording[] =>
  patterns.map((says) => ({ cause: cause.includes(".") ? cause : `container.${cause}`, says, ...options }));
const of = (name: string): WordingOptions => ({ about: { name } });
const final: WordingOptions = { final: true };

const loading: LogWording[] = [
  ...kind("image.platform-mismatch", final, /exec format error|cannot execute binary file/i),
  ...kind(
    "module-missing",
    final,
    /error while loading shared libraries: (?<name>[\w.+-]{1,100})/,
    /Error loading shared library (?<name>[\w.+-]{1,100})/,
    /(?<!weak )version [`'](?<name>[A-Z][A-Z\d]{0,30}_[\w.]{1,40})' not found/,
    /symbol lookup error: /,
    /^Can't locate (?<name>[\w/.]{1,200}) in @INC/,
    /Could not find or load main class (?<name>[\w.$]{1,200})/,
    /You must install or update \.NET|Couldn't find a valid (?<name>ICU) package/,
    /^Error opening zip file or JAR manifest missing : (?<name>\S{1,200})/,
  ),
  // musl names the absent library first, and then each symbol that it held.
  ...kind("module-missing", { final: true, vague: true }, /Error relocating \S{1,200} \S{1,200} symbol not found/),
  ...kind(
    "module-missing",
    {},
    /ImproperlyConfigured: Error loading (?<name>\w{1,40}) (?:or \w{1,40} )?module/,
    /UnsatisfiedLinkError: no (?<name>[\w.-]{1,100}) in java\.library\.path/,
    /No module named '?(?<name>[\w.]{1,100})/,
    /ImportError: cannot import name '\w{1,100}' from '(?<name>[\w.]{1,100})/,
    /(?<![\w.+-])(?<name>[\w.+-]{1,100}): cannot open shared object file/,
    /Could not import module "(?<name>[\w.]{1,100})"/,
    /Cannot find (?:module|package) '(?<name>[^'\s]{1,200})'/,
    /(?:ClassNotFoundException|NoClassDefFoundError): (?!Could not init)(?<name>[\w.$/]{1,200})/,
    /(?:Failed to load driver class|Cannot load driver class:) (?<name>[\w.]{1,200})/,
    /cannot load such file -- (?<name>[\w./-]{1,200})/,
    /Could not load file or assembly '(?<name>[\w.]{1,200})/,
    /Failed opening required '(?<name>[^'\s]{1,200})'|Bundler::GemNotFound/,
    /(?:Uncaught Error|Fatal error): {1,2}(?:Class|Interface|Trait) ["'](?<name>[\w\\]{1,200})["'] not found/,
    /Composer dependencies require the following PHP extensions to be installed: (?<name>[\w-]{1,40})/,
    /No suitable driver found for (?<name>jdbc:\w{1,40}):/,
  ),
  ...kind(
    "runtime-mismatch",
    {},
    /UnsupportedClassVersionError|compiled against a different Node\.js version|Your Ruby version is \S{1,20} but your Gemfile|Composer dependencies require a PHP version/,
  ),
  ...kind(
    "command-invalid",
    {},
    /^(?=\S{0,200}sh: |.{1,210} \d{1,5}: )\S{1,200}: (?:(?:line )?\d{1,5}: )?(?:exec: )?(?:line \d{1,5}: )?(?<name>[\w./-]{1,200}): (?:command )?not found$/,
    /^\S{0,20}sh: (?:\d: )?(?:can(?:no|')t open )?'?(?<name>[\w./-]{1,200}\.sh)'?: No such file/,
    /^\S{0,20}sh: 0: (?:cannot|Can't) open (?<name>[\w./-]{1,200})/,
  ),
  // A shell words a failed redirection alike, but then exits with 1 or 2.
  ...kind(
    "command-invalid",
    { exits: [126, 127] },
    /^\S{1,200}: (?:(?:line )?\d{1,5}: |exec: ){0,3}(?<name>[\w./-]{1,200}): (?:cannot execute: )?(?:Permission denied|No such file or directory)$/,
  ),
  ...kind(
    "command-invalid",
    final,
    /exec container process (?:\(missing dynamic library\?\) )?`(?<name>[^`\s]{1,200})`: (?:No such file|Permission denied)/,
    /^(?:Could not open input file: |The application to execute does not exist: ')(?<name>[^'\s]{1,200})/,
    /python[\d.]{0,5}: can't find '__main__' module in '(?<name>[^'\s]{1,200})'|^Failed to find attribute '\w{1,100}' in '/,
    /^exec (?<name>\/\S{1,200}): (?:no such file or directory|permission denied)$/,
    /exec user process caused:? "?(?:no such file|permission denied)|: bad interpreter: |cannot execute: required file not found/,
    /^(?:\/usr\/bin\/)?env: (?:can't execute )?['‘](?<name>[^'’\s]{1,100})['’]: No such file/,
    /^\[dumb-init\] (?<name>\S{1,200}): (?:No such file|Permission denied)/,
    /^npm (?:ERR!|error) Missing script: "?(?<name>[\w:-]{1,100})/i,
    /^no main manifest attribute, in (?<name>\S{1,200})/,
    /Unable to access jarfile (?<name>\S{1,200})/,
    /python[\d.]{0,5}: can't open file '(?<name>[^'\s]{1,200})': \[Errno 2\]/,
    /\[FATAL tini \(\d{1,6}\)\] exec (?<name>\S{1,200}) failed/,
  ),
];

const resources: LogWording[] = [
  ...kind(
    "heap-exhausted",
    final,
    /OutOfMemoryError: (?:Java heap|GC overhead|Metaspace|Compressed class|Direct buffer|Cannot reserve)|JavaScript heap out of memory|System\.OutOfMemoryException|^Out of memory\.$|Allowed memory size of \d{1,20} bytes exhausted/,
  ),
  ...kind(
    "files-exhausted",
    {},
    /too many open files|\bE[MN]FILE\b|limit for number of file watchers|inotify (?:watch|instance)s? (?:limit )?reached|limit \(\d{1,9}\) on the number of inotify/i,
  ),
  ...kind("disk-full", {}, /no space left on device|\bENOSPC\b|disk quota exceeded|database or disk is full/i),
  ...kind(
    "port-taken",
    { about: "port", final: true },
    /Port \d{2,5} (?:was|is) (?:already in use|in use by another)/i,
  ),
  ...kind(
    "port-taken",
    { about: "port" },
    /address (?:already )?in use|EADDRINUSE|\bAddrInUse\b|Connection in use: \(/i,
  ),
];

const services: LogWording[] = [
  ...kind("rbac-denied", {}, /is forbidden: User "[^"]{1,300}" cannot \w{1,20} resource "(?<name>[\w./-]{1,100})"/),
  ...kind("rbac-denied", {}, /forbidden: User "system:serviceaccount:[^"]{1,300}" cannot /),
  ...kind(
    "crd-missing",
    {},
    /no matches for kind "(?<name>\w{1,100})"/,
    /the server could not find the requested resource \(\w{1,10} (?<name>[\w.-]{1,200})\)/,
  ),
  ...kind("lease-lost", { final: true }, /leader ?election lost|lost (?:the )?leader(?:ship| lease| election)/i),
  ...kind(
    "cloud-denied",
    of("AWS"),
    /NoCredentialProviders|Unable to locate credentials|Unable to load (?:AWS )?credentials|Could not load credentials from any providers|no EC2 IMDS role found|failed to refresh cached credentials|security token included in the request is (?:invalid|expired)|Access Key Id you provided does not exist|InvalidClientTokenId|InvalidAccessKeyId|InvalidIdentityToken|SignatureDoesNotMatch|UnrecognizedClientException|\bExpiredToken|is not authorized to perform:|Not authorized to perform sts:|\(AccessDenied\w{0,9}\)|\bAccessDenied: |api error AccessDenied|Partial credentials found in/,
  ),
  ...kind(
    "cloud-denied",
    of("Google Cloud"),
    /could not (?:find|load the) default credentials|DefaultCredentialsError|default credentials (?:were not found|are not available)|googleapi: Error 40[13]: (?!Quota|Rate)|Permission '[\w.]{1,100}' denied (?:for|on) resource/i,
  ),
  ...kind(
    "cloud-denied",
    of("Azure"),
    /DefaultAzureCredential(?::| failed)|\bAADSTS\d{5}|\bAuthorizationFailed\b|Server failed to authenticate the request/,
  ),
  ...kind(
    "login-refused",
    of("MySQL"),
    /Access denied for user|ER_ACCESS_DENIED_ERROR|is not allowed to connect to this (?:MySQL|MariaDB) server/,
  ),
  ...kind(
    "login-refused",
    of("PostgreSQL"),
    /password authentication failed|no pg_hba\.conf entry|fe_sendauth: no password|(?:FATAL|pq|28000): {1,2}role "[^"]{1,70}" does not exist|server requested \S{1,30} authentication, but (?:no password|the password is an empty)|No password has been provided but the backend|SCRAM-SERVER-FIRST-MESSAGE: client password must be/,
  ),
  ...kind(
    "login-refused",
    of("Redis"),
    /\bNOAUTH\b|\bWRONGPASS\b|ERR invalid password|invalid username-password pair|redis\.exceptions\.AuthenticationError|redis server\(s\)\. There was an authentication failure/,
  ),
  ...kind(
    "login-refused",
    of("MongoDB"),
    /Mongo\w{0,20}(?:Error|Exception): (?:bad auth|Authentication failed)|MongoSecurityException|\(AuthenticationFailed\)|codeName\W{1,6}AuthenticationFailed|OperationFailure: Authentication failed/,
  ),
  ...kind(
    "login-refused",
    of("RabbitMQ"),
    /ACCESS[_-]REFUSED\W{1,20}Login was refused|username or password not allowed|no access to this vhost/,
  ),
  ...kind(
    "login-refused",
    of("Kafka"),
    /SaslAuthentication(?:Exception|Failed|Error)|SASL Authentication (?:failed|error)/i,
  ),
  ...kind("login-refused", of("SQL Server"), /Login failed for user/),
  ...kind("login-refused", of("Oracle"), /ORA-01017/),
  ...kind("login-refused", of("NATS"), /nats: Authorization Violation/i),
  ...kind("login-refused", of("ClickHouse"), /password is incorrect,? or there is no user with such name/),
  ...kind("login-refused", {}, /Authentication failed against database server/),
  ...kind(
    "dependency-full",
    of("connections"),
    // Python's Redis client says the same of its own pool.
    /(?<!(?:MaxConnections|redis\.exceptions\.Connection)Error: )too many connections|too many clients already|remaining connection slots are reserved|max number of clients reached|max_user_connections|max_client_conn/i,
  ),
  ...kind(
    "dependency-full",
    of("read-only"),
    /running with the --(?:super-)?read-only option|You can't write against a read only|cannot execute [A-Z ]{1,30} in a read-only transaction|NotWritablePrimary/,
  ),
  ...kind(
    "tls-failed",
    { about: "host" },
    /x509: (?:certificate|cannot validate|failed to load system roots)|PKIX path (?:building|validation) failed|unable to find valid certification path|certificate[_ ]verify[_ ]failed|self[- ]signed certificate(?: in certificate chain|$)|unable to (?:verify the first|get local issuer) certificate|certificate has expired|ERR_TLS_CERT_ALTNAME_INVALID|No subject alternative (?:DNS )?names? |remote certificate is invalid|invalid peer certificate/i,
  ),
  ...kind(
    "name-unresolved",
    { about: "host" },
    /no such host|\bENOTFOUND\b|\bEAI_AGAIN\b|UnknownHostException|UnresolvedAddressException|Name or service not known|Temporary failure in name resolution|Name does not resolve|No address associated with hostname|(?:Name|DNS) resolution failed for|name resolver error: produced zero addresses|: bad address '|:nxdomain|could not translate host name|Could not resolve host|host not found in upstream|Unknown (?:MySQL )?server host|failed to lookup address information|getaddrinfo (?:for \S{1,253} )?failed|No resolvable bootstrap urls|lookup \S{1,253} on \S{1,60} (?:server misbehaving|(?:read|dial|write) udp)|lookup \S{1,253}: i\/o timeout/i,
  ),
  ...kind(
    "dependency-unreachable",
    { about: "peer" },
    /connection ?refused|ECONNREFUSED|\bETIMEDOUT\b|E(?:HOST|NET)UNREACH|no route to host|network is unreachable|dial tcp\S{0,1} \S{1,260} i\/o timeout|connect(?:ion(?: attempt)?)? timed out|Connection to \S{1,260} (?:refused|timed out)|Connect call failed|Can't reach database server|port \d{2,5} failed: timeout expired|connection timeout expired|Failed to connect to \S{1,260} port \d|timeout occurred after waiting \d{1,6} seconds for|network-related or instance-specific error|Connect timeout on endpoint URL|Timeout during connection attempt/i,
  ),
  ...kind(
    "dependency-unreachable",
    { about: "peer", vague: true },
    /Communications link failure|(?:failed to|could not|cannot|unable to) connect to [\w.:-]{1,260}(?: \w{1,20})?$|Can't connect to (?:MySQL )?server|Timeout connecting to server|terminated due to connection timeout|AMQPConnectionError|nats: no servers available|i\/o timeout|(?:dial|connect|:\/\/|\brpc\b|\bping|client|server|request).{0,400}context deadline exceeded|ServerSelection(?:Timeout)?Error|server selection (?:error|timed out)|NoBrokersAvailable|Unable to bootstrap from |All broker connections are down|run out of available brokers|Timed out waiting for a node assignment|None of the specified endpoints were reachable|not possible to connect to the redis server|Could not connect to the endpoint URL|Unable to connect to any of the specified MySQL hosts|Connect Timeout expired\.$|KafkaJSConnectionError: Connection timeout/i,
  ),
];

const files: LogWording[] = [
  ...kind(
    "permission-denied",
    { about: "port" },
    /(?:bind|listen)\b.{0,80}permission denied|permission denied.{0,40}could not bind|listen EACCES/i,
  ),
  ...kind(
    "permission-denied",
    { about: "path" },
    /read-only file ?system|\bEROFS\b|(?<!code = |desc = |\* )permission denied(?! for | to | \(publickey)|\bEACCES\b|file\.AccessDeniedException|Access to the path '[^']{1,300}' is denied|attempt to write a readonly database|No usable temporary directory|(?:chown|chmod|mkdir|setgroups|failed switching to)\b.{0,200}operation not permitted|data directory "[^"]{1,200}" has (?:wrong ownership|invalid permissions)/i,
  ),
  ...kind("permission-denied", { about: "path", final: true }, /create a lock file on a read-only directory/),
  ...kind(
    "migration-failed",
    { final: true },
    /database files are incompatible with server|Can't handle RDB format version|Invalid featureCompatibilityVersion|Invalid MySQL server (?:up|down)grade|migrate found failed migrations|Dirty database version|Migration checksum mismatch|Detected failed migration|Can't locate revision identified by|InconsistentMigrationHistory|Could not acquire change log lock|Migrations have failed validation|Found non-empty schema\(s\)|contains a failed migration to version|^\d{1,5} change ?sets check sum|images are configured to store database data in a/,
  ),
  ...kind(
    "migration-failed",
    { vague: true },
    /Flyway\w{0,20}Exception(?!: Unable to obtain connection)|liquibase\.exception\.|Schema-validation: (?:missing|wrong)|PendingMigrationError|\bmigration failed|relation "[\w.]{1,130}" does not exist|Table '[\w.-]{1,130}' doesn't exist/i,
  ),
];

const settings: LogWording[] = [
  ...kind(
    "config-invalid",
    final,
    /flag provided but not defined: (?<name>-[\w.-]{1,80})/,
    /(?:unknown (?:long |short )?flag|unrecognized (?:option|arguments)|unknown option|bad option|No such option|unexpected argument):? ['"`]?(?<name>--?[a-z][\w.-]{0,80})/i,
    /unknown shorthand flag: '.' in (?<name>-\w{1,40})/,
    /^invalid (?:boolean )?value ".{0,200}" for (?:flag )?(?<name>-[\w.-]{1,80})/,
    /^Error: unknown command "(?<name>[\w-]{1,80})" for "/,
    /\[ERROR\].{0,80} unknown variable '(?<name>[\w-]{1,80})/,
    /configuration file "[^"]{1,200}" contains errors|Fatal errors found in configuration|AH00526: Syntax error|Corefile:\d{1,5} - Error during parsing|cannot unmarshal the configuration|initdb: (?:error: )?directory "[^"]{1,200}" exists but is not empty|panicked at .{1,300}: NotPresent|^Error: NotPresent$|^(?:Error|Caused by): environment variable not found$/,
    /Unrecognized VM option|Invalid (?:maximum|initial) heap size|required flag\(s\) .{1,200} not set|the following arguments are required|FATAL CONFIG FILE ERROR|Failed to configure a DataSource|Failed to bind properties under|superuser password is not specified|password option is not specified/,
    /^Config data (?:resource|location) '.{1,600}' does not exist|^Binding to target .{1,600} failed:|^Initial heap size set to a larger value/,
    /\b(?<name>[A-Za-z_]\w{0,80}): (?:unbound variable|parameter (?:null or )?not set)/,
  ),
  ...kind(
    "config-invalid",
    {},
    /Could not resolve placeholder '(?<name>[\w.-]{1,100})'/,
    /key not found: "(?<name>[A-Z][A-Z\d_]{2,80})"/,
    /KeyError: ['"](?<name>[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,60})['"]/,
    /(?:could not fetch environment variable "|Environment variable not found: )(?<name>\w{1,80})/,
    /UndefinedValueError: (?<name>\w{1,80}) not found/,
    /(?:FATAL|pq|error|3D000): {1,2}database "[^"]{1,70}" does not exist|Unknown database '|We could not find your database: /,
    /jdbcUrl is required|claims to not accept jdbcUrl|The ConnectionString property has not been initialized|You must specify a region|`(?<name>secret_key_base)` for '\w{1,40}' environment/,
    /environ\[['"](?<name>\w{1,80})['"]\] KeyError/,
    /\b(?:[Ee]nv(?:ironment)?[ -]var(?:iable)?|ENV|[Vv]ariable|key):? ["'`$]?(?<name>[A-Z][A-Z\d_]{2,80})["'`]? (?:is |was )?(?:not (?:set|defined|found|provided)|missing|required|unset|empty|undefined|must be|should not be empty)/,
    /\b(?<name>[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,60})["'`]? (?:env(?:ironment)? var(?:iable)? )?(?:is |was )?(?:not (?:set|defined|provided)|missing|required|unset|must be (?:set|provided|defined))/,
    /(?:[Mm]issing|[Uu]nset|[Uu]ndefined|Set the) (?:required )?(?:env(?:ironment)?(?: var(?:iable)?s?)?:? )?["'`]?(?<name>[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,60})\b/,
    /(?:missing|required) (?:required )?env(?:ironment)? var|ImproperlyConfigured|validation errors? for \w{0,40}Settings/i,
    /yaml: (?:line \d|unmarshal errors)|yaml\.\w{1,20}\.\w{1,20}Error|YAMLException|snakeyaml\.[\w.]{1,40}Exception|Psych::SyntaxError|TOMLDecodeError|toml: line \d|Config File "[^"]{1,100}" Not Found/,
  ),
  ...kind(
    "config-invalid",
    { about: "path" },
    /^(?!.*(?:dial unix|\.sock\b))(?=.*(?:no such file or directory|\bENOENT\b|FileNotFound|NoSuchFileException)).*?(?:\.(?:ya?ml|json|toml|conf|cfg|ini|properties|env|pem|crt|key|xml)\b|\/etc\/|config|secret)/i,
  ),
  ...kind(
    "config-invalid",
    { vague: true },
    /\[emerg\]|initializing config(?:uration)? '|(?:(?:failed|unable) to|cannot|could not|error) (?:pars|load|read|validat)(?:e|ing)? (?:the )?config|invalid configuration/i,
  ),
];

export const UNHANDLED =
  /^panic: |^fatal error: |\bpanicked at |^Unhandled [Ee]xception[.:]|^Exception in thread "main"|(?:^|PHP )Fatal error: +Uncaught|^\S{1,200}:\d{1,6}:in [`'].{1,400} \([A-Z][\w:]{1,100}\)$/;

const crashes: LogWording[] = [
  ...kind("native-crash", { final: true, ...of("SIGILL") }, /Illegal instruction|\bSIGILL\b/),
  ...kind(
    "native-crash",
    { final: true, ...of("SIGSEGV") },
    /Segmentation fault|^# +SIGSEGV |^SIGSEGV: segmentation violation/,
  ),
  ...kind(
    "native-crash",
    final,
    /CPU does not support (?:x86-64-v\d|APX)|CPU ISA level is lower than required|can only be run on AMD64 processors with v\d/,
  ),
  ...kind("unhandled-error", { vague: true, final: true }, UNHANDLED),
];

export const WORDINGS: readonly LogWording[] = [
  ...loading,
  ...resources,
  ...services,
  ...files,
  ...settings,
  ...crashes,
];
