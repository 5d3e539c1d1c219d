export { describeTarget, known } from '../view/wording';
