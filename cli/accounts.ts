export { Accounts, type AccountsOptions } from '../adapters/aws/accounts';
export { withAccounts } from './options';
