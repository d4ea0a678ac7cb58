export const search = '';
