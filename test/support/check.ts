import { folderWith } from '../adapters/saved/folder';
import { ltaudit } from './cli';
import { commit, git } from './git';

/** Runs `ltaudit check` in a new folder with these files. */
export const runCheck = (files, args = ['.'], input = '') =>
  ltaudit(['check', ...args], { cwd: folderWith(files), input });

/** The same, for the JSON report with the exit code. */
export async function check(files, args = ['.'], input = '') {
  const { code, stdout, stderr } = await runCheck(files, [...args, '--format', 'json'], input);
  if (code === 2) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

/** The report for a text, or a JSON document, on standard input. */
export const checkPiped = (content) =>
  check({}, ['-'], typeof content === 'string' ? content : JSON.stringify(content));

/** Each finding as "rule severity", in the report's order. */
export const rulesIn = ({ findings }) => findings.map(({ rule, severity }) => `${rule} ${severity}`);

export const placesIn = ({ findings }) =>
  findings.map(({ location }) => [location.file, location.line].filter(Boolean).join(':'));

/** A repository with these files in one commit on `main`. */
export function repositoryWith(files) {
  const folder = folderWith();
  git(folder, 'init', '--initial-branch', 'main');
  commit(folder, files);
  return folder;
}
