export { ReadError } from '../adapters/aws/explain';
export { chosenRegions, inRegion, type Login } from '../adapters/aws/login';
