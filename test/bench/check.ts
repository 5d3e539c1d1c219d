/** The benchmark's row for the built `ltaudit check`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { builtLtaudit } from '../support/cli';
import { commit, git, stack, write } from '../support/git';
import { ALIAS, composed, LaunchTemplate, NodeGroup, object, optional, toYaml } from '../support/manifests';
import { base64, edited, NEEDLESS_PLAN, nodegroup, on, plan, SPELLED_DEFAULT, UNKNOWN } from '../support/plans';
import { MEASURED, usedBy } from './measure';

const RUNS = 3;
const times = (length: number, make) => Array.from({ length }, (_, index) => make(index));

const SOURCE = 'resource "aws_launch_template" "workers" {\n}\n\nresource "aws_eks_node_group" "workers" {\n}\n';

/** Nothing but templates and node groups, each pair with its own user data and two findings. */
function largePlan(megabytes: number) {
  const pair = (index: number) => {
    const id = `lt-${index}`;
    const user_data = base64(`#!/bin/bash\n${'yum install -y amazon-ssm-agent\n'.repeat(60)}join --pool ${index}\n`);
    return [
      edited(SPELLED_DEFAULT, { before: { id, name: id, user_data } }, `aws_launch_template.workers[${index}]`),
      nodegroup({ before: on('1', { id }), after: on(UNKNOWN, { id }) }, `aws_eks_node_group.workers[${index}]`),
    ];
  };
  // A real plan holds each resource's values twice more.
  const whole = (resources) =>
    JSON.stringify(
      plan(resources, {
        planned_values: { root_module: { resources: resources.map(({ entry }) => entry.change.after) } },
        prior_state: { values: { root_module: { resources: resources.map(({ entry }) => entry.change.before) } } },
      }),
    );
  const pairs = Math.ceil((megabytes * 1e6 * 100) / whole(times(100, pair).flat()).length);
  return { files: { 'plan.json': whole(times(pairs, pair).flat()), 'main.tf': SOURCE }, findings: 2 * pairs };
}

/** About 7 KB each: a Composition with a finding, a template, and 30 documents of another kind. */
function manyManifests(count: number) {
  const file = (index: number) =>
    toYaml(
      {
        ...composed(
          NodeGroup(ALIAS),
          times(20, (label) => optional(`labels.label${label}`)),
        ),
        metadata: { name: `pool-${index}` },
      },
      LaunchTemplate({ name: `pool-${index}`, instanceType: 'm6i.large' }, { name: `pool-${index}` }),
      ...times(30, (role) =>
        object('iam.aws.upbound.io/v1beta1', 'Role', {
          forProvider: { path: `/${index}/${role}/`, tags: { team: 'platform' } },
        }),
      ),
    );
  return {
    files: Object.fromEntries(times(count, (index) => [`team-${index % 50}/${index}.yaml`, file(index)])),
    findings: count,
  };
}

const median = (runs, key: string) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];

/** The medians of what each command used, given as its arguments and how many findings it must give. They take turns. */
async function measureChecks(cwd: string, commands: [args: string[], findings: number][], rounds = RUNS) {
  const runs = commands.map(() => []);
  try {
    for (let round = 0; round < rounds; round += 1)
      for (const [index, [args, findings]] of commands.entries()) {
        const started = performance.now();
        const { stdout, stderr } = await builtLtaudit(['check', ...args, '--format', 'json'], { cwd, env: MEASURED });
        runs[index].push({ ...usedBy(stderr), seconds: (performance.now() - started) / 1000 });
        const found = JSON.parse(stdout).findings.length;
        if (found !== findings) throw new Error(`There were ${found} findings, not ${findings}.`);
      }
    return runs.map((some) => ({ seconds: median(some, 'seconds'), megabytes: median(some, 'peakMegabytes') }));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'ltaudit-bench-'));
  write(folder, files);
  return folder;
}

const onePlan = () => ({ files: { 'plan.json': JSON.stringify(NEEDLESS_PLAN), 'main.tf': SOURCE }, findings: 2 });

/** A quarter of each large input shows whether cost grows faster than size. */
const INPUTS = [
  ['One plan, with its lines', onePlan, 0.5],
  ['One manifest', () => manyManifests(1), 0.5],
  ['A 25 MB plan', () => largePlan(25), 10],
  ['A 100 MB plan', () => largePlan(100), 10],
  ['1,250 YAML files', () => manyManifests(1250), 10],
  ['5,000 YAML files', () => manyManifests(5000), 10],
];

async function onePair() {
  const cwd = folderOf({ 'old.yaml': stack('ami-1'), 'new.yaml': stack('ami-2') });
  const [alone, pair] = await measureChecks(
    cwd,
    [
      [['new.yaml'], 0],
      [['new.yaml', '--base', 'old.yaml'], 1],
    ],
    15,
  );
  return [
    ['One pair of files, seconds', pair.seconds],
    ['One pair of files, against one file', pair.seconds / alone.seconds, 1.3],
  ];
}

/** The worst case: every file is edited, so both sides of each are parsed and compared. */
async function gitBase() {
  const { files, findings } = manyManifests(2000);
  const cwd = folderOf(files);
  git(cwd, 'init');
  commit(cwd);
  write(
    cwd,
    mapValues(files, (text) => text.replace('m6i.large', 'm7i.large')),
  );
  const [alone, compared] = await measureChecks(cwd, [
    [['.'], findings],
    [['.', '--base-ref', 'HEAD'], 0],
  ]);
  return [
    ['2,000 edited files and a git base, seconds', compared.seconds],
    ['2,000 edited files and a git base, against the files alone', compared.seconds / alone.seconds, 2.5],
    ['2,000 edited files and a git base, MB', compared.megabytes, 400],
  ];
}

export async function check() {
  const figures = [];
  for (const [name, make, mostSeconds] of INPUTS) {
    const { files, findings } = make();
    const [{ seconds, megabytes }] = await measureChecks(folderOf(files), [[['.'], findings]]);
    figures.push([`${name}, seconds`, seconds, mostSeconds], [`${name}, MB`, megabytes, 1024]);
  }
  return [...figures, ...(await onePair()), ...(await gitBase())];
}
