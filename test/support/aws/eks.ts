import { AwsError } from './faults';
import { groupedBy, keyedBy } from './indexes';
import { pager, sorter } from './paging';
import { epochSeconds, millis, restJson } from './protocols';

const page = pager({ most: 100, badSize: 'InvalidParameterException', badToken: 'InvalidParameterException' });

const clusters = groupedBy(({ nodegroup }) => nodegroup.clusterName);
const updatesById = keyedBy((update) => update.id);
const sortClusters = sorter(String, () => 0);
const sortGroups = sorter(
  ({ nodegroup }) => nodegroup.nodegroupName,
  ({ nodegroup }) => millis(nodegroup.createdAt),
);
const sortUpdates = sorter(
  (update) => update.id,
  (update) => millis(update.createdAt),
);

function found(resource, message: string) {
  if (resource) return resource;
  throw new AwsError('ResourceNotFoundException', message, 404);
}

const findCluster = (data, name) => found(clusters(data.Nodegroups).get(name), `No cluster found for name: ${name}.`);

const findGroup = (data, cluster, name) =>
  found(
    findCluster(data, cluster).find(({ nodegroup }) => nodegroup.nodegroupName === name),
    `No node group found for name: ${name}.`,
  );

/** Without a node group's name the request is about the cluster's own updates, and there are none. */
function updatesOf(data, { name, nodegroupName }) {
  findCluster(data, name);
  return nodegroupName ? findGroup(data, name, nodegroupName).updates : [];
}

const paging = ({ maxResults, nextToken, ...scope }) => ({ size: maxResults, token: nextToken, scope });

export const eks = {
  protocol: restJson({
    ListClusters: 'GET /clusters',
    ListNodegroups: 'GET /clusters/{clusterName}/node-groups',
    DescribeNodegroup: 'GET /clusters/{clusterName}/node-groups/{nodegroupName}',
    ListUpdates: 'GET /clusters/{name}/updates',
    DescribeUpdate: 'GET /clusters/{name}/updates/{updateId}',
  }),
  faults: { error: ['ServerException', 500] },
  actions: {
    ListClusters(params, { data, options }) {
      const names = sortClusters([...clusters(data.Nodegroups).keys()], options.order);
      const { items, next } = page(names, paging(params), options);
      return { clusters: items, nextToken: next ?? null };
    },

    ListNodegroups(params, { data, options }) {
      const groups = sortGroups(findCluster(data, params.clusterName), options.order);
      const { items, next } = page(groups, paging(params), options);
      return { nodegroups: items.map(({ nodegroup }) => nodegroup.nodegroupName), nextToken: next ?? null };
    },

    DescribeNodegroup({ clusterName, nodegroupName }, { data }) {
      const { nodegroup } = findGroup(data, clusterName, nodegroupName);
      const times = { createdAt: epochSeconds(nodegroup.createdAt), modifiedAt: epochSeconds(nodegroup.modifiedAt) };
      return { nodegroup: { ...nodegroup, ...times } };
    },

    ListUpdates(params, { data, options }) {
      const { items, next } = page(sortUpdates(updatesOf(data, params), options.order), paging(params), options);
      return { updateIds: items.map(({ id }) => id), nextToken: next ?? null };
    },

    DescribeUpdate(params, { data }) {
      const { updateId } = params;
      const update = found(updatesById(updatesOf(data, params)).get(updateId), `No update found for ID: ${updateId}.`);
      return { update: { ...update, createdAt: epochSeconds(update.createdAt) } };
    },
  },
};
