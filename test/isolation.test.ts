import { authenticate } from '../shared/runtime/identity/token.ts';
import { readAssembly, synthesize } from './support/assembly.ts';
import { breaches, routes } from './support/isolation.ts';
import { unsignedToken } from './support/issuer.ts';
import { EVERY_LAYOUT, shopWith } from './support/tenants.ts';

const TENANTS = ['north', 'south', 'east', 'west'];
const ownerOf = (stack) => TENANTS.find((tenant) => stack.startsWith(`shop-${tenant}`));
const PLACES = { port: 1433, existingGroup: 'sg-0123456789abcdef0' };
const project = shopWith(EVERY_LAYOUT);
let assembly;

beforeAll(() => synthesize(project));
beforeEach(() => (assembly = readAssembly(project)));
afterAll(() => project.remove());

const named = (type, stack, part) => assembly.all(type, stack).find(({ name }) => name.includes(part));
const unrouted = () => Object.entries(routes(assembly, PLACES)).flatMap(([route, works]) => (works ? [] : [route]));

test("no role, secret, key, proxy or network rule of one tenant reaches another's", () => {
  expect(breaches(assembly, ownerOf)).toEqual([]);
});

test('each function and proxy has a route to all that it calls', () => {
  // Four tenants with three each for the endpoint, two for rotation and one for the hook; three provisioners; three proxies.
  expect(Object.keys(routes(assembly, PLACES))).toHaveLength(4 * 6 + 3 * 2 + 3 + assembly.all('Logs::LogGroup').length);
  expect(unrouted()).toEqual([]);
});

describe('a planted fault is found', () => {
  const allow = (Resource) =>
    named('IAM::Policy', 'shop-north', 'Mcp').PolicyDocument.Statement.push({
      Effect: 'Allow',
      Action: 'secretsmanager:GetSecretValue',
      Resource,
    });
  const southSecret = () => assembly.all('SecretsManager::Secret', 'shop-south')[0].id;

  test.each([
    ["a neighbour's secret", () => allow(southSecret()), /north.* names «shop-south/],
    ['every secret', () => allow('arn:aws:secretsmanager:*'), /may secretsmanager:GetSecretValue on arn/],
    [
      "the administrator's secret",
      () => allow(assembly.all('RDS::DBInstance', 'shop--shared-main')[0].id),
      /may .* on «shop--shared-main/,
    ],
    [
      "a proxy with a neighbour's login",
      () => assembly.all('RDS::DBProxy', 'shop-north')[0].Auth.push({ SecretArn: southSecret() }),
      /Proxy.* names «shop-south/,
    ],
    [
      'a key that trusts anyone',
      () => assembly.all('KMS::Key', 'shop-east')[0].KeyPolicy.Statement.push({ Principal: { AWS: '*' } }),
      /trusts/,
    ],
    [
      'a proxy open to the network',
      () => (named('EC2::SecurityGroupIngress', 'shop-north', 'IntoProxy').CidrIp = '10.0.0.0/16'),
      /admits 10/,
    ],
  ])('%s', (_, plant, message) => {
    plant();
    expect(breaches(assembly, ownerOf).join('\n')).toMatch(message);
  });

  test.each([
    ['EC2::SecurityGroupIngress', 'shop-north', 'IntoDatabase', /Rotation.* to the database/],
    ['EC2::SecurityGroupEgress', 'shop-north', 'ToPort443', /Mcp.* to approvals/],
    ['EC2::VPCEndpoint', 'shop--network', 'Secrets', /Provisioner.* to its secret/],
  ])('no %s in %s for %s', (type, stack, part, message) => {
    named(type, stack, part).type = 'removed';
    expect(unrouted().join('\n')).toMatch(message);
  });
});

test("an endpoint accepts its own tenant's token, and no other's", () => {
  const auths = TENANTS.map((tenant) =>
    JSON.parse(assembly.lambda(`shop-${tenant}`, 'Mcp').Environment.Variables.PROCGATE_AUTH),
  );
  const accepts = (auth, { issuer, audience, require }) => {
    const claims = { iss: issuer, aud: audience, sub: 'u1', scope: 'openid', exp: 2 ** 32, ...require };
    return typeof authenticate(unsignedToken(claims), claims, auth) !== 'string';
  };
  expect(auths.map((auth) => TENANTS.filter((_, index) => accepts(auth, auths[index])))).toEqual(
    TENANTS.map((tenant) => [tenant]),
  );
  for (const [index, tenant] of TENANTS.entries()) {
    const [{ id, JwtConfiguration }] = assembly.all('ApiGatewayV2::Authorizer', `shop-${tenant}`);
    expect(JwtConfiguration).toMatchObject({
      Issuer: auths[index].issuer,
      Audience: expect.arrayContaining([auths[index].audience]),
    });
    const open = assembly
      .all('ApiGatewayV2::Route', `shop-${tenant}`)
      .filter(({ AuthorizerId }) => AuthorizerId !== id);
    expect(open.map(({ RouteKey }) => RouteKey)).toEqual(Array(3).fill(expect.stringMatching(/^GET \/\.well-known\//)));
  }
});
