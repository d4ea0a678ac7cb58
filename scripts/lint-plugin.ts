// The linter's rule `cairn/borders`.
import { join, relative } from 'node:path';
import { importFault, writeFault } from './borders.ts';

interface Node {
  source?: { value?: unknown } | null;
  value?: unknown;
  quasis?: { value: { raw: string } }[];
}

interface RuleContext {
  filename: string;
  report(problem: { node: Node; message: string }): void;
}

function create(context: RuleContext): Record<string, (node: Node) => void> {
  const file = relative(join(import.meta.dirname, '..'), context.filename).replaceAll('\\', '/');
  const check = (node: Node, fault: typeof importFault, text: unknown): void => {
    const message = typeof text === 'string' && fault(file, text);
    if (message) context.report({ node, message });
  };
  const imports = (node: Node): void => check(node, importFault, node.source?.value);
  return {
    ImportDeclaration: imports,
    ImportExpression: imports,
    ExportNamedDeclaration: imports,
    ExportAllDeclaration: imports,
    TSImportType: imports,
    Literal: (node) => check(node, writeFault, node.value),
    TemplateLiteral: (node) => check(node, writeFault, node.quasis?.map(({ value }) => value.raw).join('${}')),
  };
}

export default { meta: { name: 'cairn' }, rules: { borders: { create } } };
