import { expect, test } from 'vitest';
import { pathFrom, withoutRoot } from './paths.ts';
import { projectPath } from './projects.ts';

const { raw } = String;

test.each([
  [raw`C:\code\shop`, raw`c:\code\shop\src\Cart.ts`, 'src/Cart.ts'],
  [raw`c:\code\shop`, 'C:/Code/Shop/src/Cart.ts', 'src/Cart.ts'],
  [raw`C:\code\shop`, '/c/code/shop/src/Cart.ts', 'src/Cart.ts'],
  [raw`C:\code\shop`, raw`\\?\C:\code\shop\a.ts`, 'a.ts'],
  [raw`\\nas\code\shop`, raw`\\NAS\code\shop\a.ts`, 'a.ts'],
  [raw`C:\code\shop`, raw`.\src\a.ts`, 'src/a.ts'],
  [raw`C:\code\shop`, raw`C:\code\shopping\a.ts`, 'C:/code/shopping/a.ts'],
  ['/code/shop', '/code/Shop/a.ts', '/code/Shop/a.ts'],
  ['', '/a.ts', '/a.ts'],
])('in %s, %s is stored as %s', (root, file, stored) => expect(projectPath(root, file)).toBe(stored));

test("a path is made whole by its own system's rules", () => {
  expect(pathFrom(raw`C:\code\shop`, raw`c:\code\shop\a.ts`)).toBe(pathFrom(raw`c:\code\shop\src`, '../a.ts'));
  expect(pathFrom('/code/shop', '/c/a.ts')).toBe('/c/a.ts');
});

test('the root leaves a Windows command in any spelling', () => {
  const command = raw`pytest c:\my (old)\shop\a.py C:/my (old)/shop/b.py /c/my (old)/shop/c.py`;
  expect(withoutRoot(command, raw`C:\my (old)\shop`)).toBe('pytest a.py b.py c.py');
});
