/** Part of the build: synthesizes the template that `ltaudit template` starts from. */
import { writeFileSync } from 'node:fs';
import { App } from 'aws-cdk-lib';
import { addStackSetStack } from '../infra/stack-set/stack';

// The CDK's own template checks would add seconds to every build.
process.env.CDK_VALIDATION = 'false';

// With no `outdir`, the CDK works in a temporary folder, which it removes on exit.
const app = new App({ analyticsReporting: false, treeMetadata: false });
const { artifactId } = addStackSetStack(app);
writeFileSync('dist/template.json', JSON.stringify(app.synth().getStackArtifact(artifactId).template));
