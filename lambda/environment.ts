/** A variable that the stack sets on the function. */
export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. The function gets it from the ltaudit stack.`);
  return value;
}
