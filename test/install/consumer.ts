// Type-checked in an installed project, as an ES module and as CommonJS, together with every library's declarations.
import { Stack } from 'aws-cdk-lib';
import { DatabaseInstance, Network, ProcgateProject, Tenant } from 'procgate/cdk';
import type { CallContext } from 'procgate/provider';
import { testContext } from 'procgate/testing';

const stack = new Stack();
const project = new ProcgateProject('.');
const instance = new DatabaseInstance(stack, 'Data', { engine: 'postgres', network: new Network(stack, 'Network') });

export const url: string = new Tenant(stack, 'Main', { project, tenant: 'main', instance }).url;
export const context: CallContext = testContext({ claims: { sub: 'ann' } });

// @ts-expect-error The config keeps its types.
export const name: number = project.config.name;
// @ts-expect-error So do the procedures' arguments.
void context.call('app.twice', { n: true });
