export const imports = '';
