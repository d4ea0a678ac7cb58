export const recall = '';
