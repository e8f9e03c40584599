import { createApp } from '../../infra/app.ts';
import { ProcgateError } from '../../shared/registry/errors.ts';
import type { Project } from '../project/project.ts';

export function synth(project: Project): void {
  if (!process.env['CDK_OUTDIR'])
    throw new ProcgateError(
      'This is for cdk to run. Run "npx cdk synth", after "procgate init" if there is no cdk.json.',
    );
  const app = createApp(project.folder);
  try {
    app.synth();
  } catch (error) {
    if ((error as Error).name !== 'ValidationFailed') throw error;
    throw new ProcgateError(
      'AWS would refuse these stacks, for the reasons above. Check the values under "deploy" and "tenants".',
    );
  }
}
