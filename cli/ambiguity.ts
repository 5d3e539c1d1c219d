/** Refuses command lines that could mean two things. It covers every option of a command, so a new option needs no care. */
import type { Command, Option } from 'commander';

const flagsOf = ({ options }: Command): string[] => options.flatMap(({ long }) => long ?? []);

function problemWith(value: string, earlier: string | undefined, option: Option, command: Command): string | undefined {
  const flag = option.long;
  // An unset shell variable must not stand for everything, or for the default.
  if (value.trim() === '') return `${flag} was given an empty value.`;
  // Commander takes the next word as the value, even when that word is another option.
  if (flagsOf(command).includes(value)) return `${flag} needs a value, but is followed by ${value}.`;
  const mayRepeat = option.variadic || Array.isArray(option.defaultValue);
  if (!mayRepeat && earlier !== undefined && earlier !== value)
    return `${flag} was given twice, as "${earlier}" and "${value}". This command takes only one.`;
  return undefined;
}

/** An option that may be repeated must be declared as a list (`--region <region...>`), or have a list as its default. */
export function refuseAmbiguousOptions(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let earlier: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      const problem = problemWith(value, earlier, option, command);
      if (problem) command.error(`error: ${problem}`);
      earlier = value;
    });
  }
}
