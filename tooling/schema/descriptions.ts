// What editors show for each key of procgate.yaml. It is kept apart from the zod schema, which is deployed.

const project = {
  version: 'The format of this file.',
  name: "The server's name, as clients see it. To deploy: up to 24 lower-case letters, digits and single hyphens.",
  auth: 'Who may call. Without it there is no caller, and serve stays on loopback.',
  limits: 'Limits for every tool that sets none of its own.',
  providers: 'TypeScript files with classes whose methods can be tools.',
  tenants: 'What a deploy makes: an isolated endpoint for each name.',
  deploy: 'What the tenants of a deploy share.',
  tools: 'Tools by name: up to 64 letters, digits, "_" and "-".',
};

const tool = {
  procedure: 'Schema.Name of a procedure or a PostgreSQL function.',
  method: 'Class.method of a provider, in place of a procedure.',
  enabled: 'Only an enabled tool is listed and can be called.',
  description: "What agents are told about the tool, in place of the database's description.",
  effect: 'Sets the hints that clients see and the advice in errors. It does not stop a procedure from writing.',
  scopes: 'The caller needs all of these.',
  audit: 'The arguments to record in the audit trail.',
  confirm: 'Whether a person approves each call.',
  input:
    'parameters: an argument for each. json: all the arguments as JSON text, in one parameter. none: no arguments.',
  output:
    "rows: the result sets. json: the first column, joined and parsed. text: the first column's values, a line each.",
  inputSchema: 'A JSON Schema of the arguments, for input: json.',
  otherColumns: 'hidden lets only the listed columns and OUTPUT parameters out.',
  parameters: 'By name: describes, narrows, fixes or binds a parameter.',
  columns: 'By name: describes, narrows or hides a column.',
  grants: 'By Schema.Name: the rights that the procedure needs besides EXECUTE.',
  limits: "This tool's limits, in place of the project's.",
};

const limits = {
  timeoutSeconds: 'How long a call may take, with its wait for a connection.',
  maxRows: 'The most rows in a result, over all result sets.',
  maxBytes: "The most bytes of a result's JSON.",
  callsPerMinute: 'For each caller. It is also the burst.',
};

const auth = {
  issuer: "Exactly as in the tokens' iss, with any trailing slash. https, or http on loopback.",
  audience: "What the tokens' aud must hold.",
  resource: "The endpoint's public URL, where the audience is not one.",
  scopePrefix: 'What clients must put before a scope when they ask for it.',
  cognitoDomain: "A Cognito pool's login domain.",
  clients: 'Client ids whose tokens are accepted though they have no audience.',
  require: 'Claims that every token must hold, with their values.',
};

/** The other keywords are JSON Schema's to explain. */
export const KEYWORDS = {
  description: 'What agents are told about this value.',
  type: 'array or object on a text parameter sends it JSON text. string on a number makes it a string always.',
  enum: 'The only values that are allowed.',
  minimum: 'The least value that is allowed.',
  maximum: 'The greatest value that is allowed.',
  minLength: 'The fewest characters that are allowed.',
  maxLength: 'The most characters that are allowed.',
  pattern: 'A regular expression that the text must match.',
  items: "The schema of an array's elements.",
  properties: "The schemas of an object's members, by name.",
  required: 'The members that an object must have.',
};

const parameter = {
  claim: "Takes the value from this claim of the caller's token. Agents can neither see nor set it.",
  value: 'A fixed value. Agents can neither see nor set it.',
};

const column = {
  hidden: 'Drops this name wherever it appears, so that it never leaves the server.',
  laterSet: 'The name is in a result set after the first, so the lock cannot confirm it.',
};

const tenant = {
  database: "Where the tenant's data is: a new instance of its own, unless shared or existing is given.",
  proxy: 'Whether to connect through RDS Proxy. SQL Server 2022 and later need false.',
  auth: "Keys that replace the project's. With none in either, the tenant gets a Cognito pool.",
  cognito: 'Gives the tenant a Cognito pool, even if the project has auth.',
  domain: 'A host name of your own for the endpoint.',
  tools: 'Names or patterns of the enabled tools that this tenant gets. Without it, all of them.',
  limits: "In place of the project's. Where a tool has a limit too, the lower holds.",
  concurrency: 'The most calls at once.',
  requestsPerSecond: "The gateway's throttle, with bursts of twice that.",
  environment: 'Environment variables for providers.',
  secrets: 'ARNs of the secrets that providers may read.',
  outbound: 'Ports on which providers may reach other services.',
  alarmTopic: "An SNS topic's ARN, for alarms.",
  tags: "Tags for the tenant's resources.",
};

const database = {
  dedicated: 'A new instance for this tenant alone.',
  shared: 'The name of one of deploy.instances.',
  existing: 'A database that you already run on RDS.',
  move: 'Allows a deploy onto another instance. No data is copied.',
};

const existing = {
  instance: "The RDS instance's identifier, for the proxy.",
  cluster: "The cluster's identifier, in place of an instance's.",
  version: 'The engine version, in quotes.',
  host: "The server's host name.",
  port: "Needed if it is not the engine's usual one.",
  name: "The database's name.",
  vpc: "The id of the database's VPC.",
  subnets: 'Ids of two subnets or more, in different zones.',
  securityGroup: "The id of the database's security group, which gets rules that admit procgate.",
  adminSecret: "The ARN of the secret that holds the administrator's login.",
  adminSecretKey: "The ARN of that secret's key, if it is not AWS's own.",
  login: 'The login that procgate creates, in place of procgate_NAME_TENANT.',
  migrate: 'Whether a deploy applies sql/ to this database.',
  reachesAws: 'The subnets have a NAT gateway or VPC endpoints already, so none are added.',
  connectionsPercent: "The proxy's share of the server's connections.",
};

const instance = {
  size: 'The RDS class without "db.", such as m5.large.',
  version: 'The engine version, in quotes.',
  edition: "SQL Server's edition. Without it, standard.",
  multiAz: 'A standby in a second zone. Without it, on where the edition can.',
  storageGb: 'The storage to start with. It grows by itself to ten times that.',
  capacity: "How many tenants divide the instance's connections.",
};

const cognito = {
  callbackUrls: 'Where a sign-in may return to, in place of the callbacks of well-known clients.',
  machines: 'Clients that act for no user, by name, each with its scopes.',
};

const domain = {
  name: 'The host name, in lower case.',
  certificate: 'The ARN of its certificate.',
  hostedZone: "A Route 53 zone's id. Without it, point DNS at the output DomainTarget.",
};

const deploy = {
  instances: 'Database instances that tenants can share, by name.',
  zones: 'Names of availability zones, such as us-east-1a. Set this before the first deploy.',
  proxyQuota: "The account's quota of RDS proxies.",
};

/** Each object of the schema takes the first group that has all its keys. */
export const GROUPS: Record<string, string>[] = [
  project,
  tool,
  limits,
  auth,
  parameter,
  column,
  tenant,
  database,
  existing,
  instance,
  cognito,
  domain,
  deploy,
];
