import { App } from 'aws-cdk-lib';
import { ProcgateProject } from './project.ts';
import { addStacks } from './stacks.ts';

/** Set here and not in cdk.json, so that every project gets them. */
const FLAGS = {
  '@aws-cdk/core:validateAgainstDefaultRules': true,
  '@aws-cdk/core:enablePartitionLiterals': true,
  '@aws-cdk/core:defaultCrossStackReferences': 'strong',
};

/** The app that `cdk` runs. Stacks with new databases go to whatever account and region the CLI is signed in to. */
export function createApp(folder: string): App {
  const app = new App({ context: FLAGS });
  addStacks(app, new ProcgateProject(folder));
  return app;
}
