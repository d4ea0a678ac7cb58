/** The sum of the highest few, so that many weak signs do not outweigh some strong ones. */
export function sumOfBest(values: number[], few: number): number {
  return values
    .toSorted((a, b) => b - a)
    .slice(0, few)
    .reduce((sum, value) => sum + value, 0);
}
