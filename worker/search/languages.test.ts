import { expect, test } from 'vitest';
import { testSearch } from '../../e2e/support/test-search.ts';

/** A text, a query in another inflection, and the word that is marked. */
const INFLECTED = [
  ['Das Passwort läuft nach 30 Tagen ab', 'Passwörter', 'Passwort'],
  ['Die Passwörter werden gehasht', 'passwort', 'Passwörter'],
  ['Rename the Passwort field in the form', 'Passwörter', 'Passwort'],
  ['Datei fehlt', 'Dateien', 'Datei'],
  ['Wir schließen alle Verbindungen\nError: the pool was closed before it had drained', 'Verbindung', 'Verbindungen'],
  ['Guardamos la factura en el disco', 'guardar', 'Guardamos'],
  ['Les journaux sont sur le disque', 'journal', 'journaux'],
  ["Le jeton de l'utilisateur expire", 'utilisateurs', "l'utilisateur"],
  ['Gli utenti non vedono la pagina', 'utente', 'utenti'],
  ['As conexões não fecham', 'conexão', 'conexões'],
  ['Het wachtwoord is verlopen', 'wachtwoorden', 'wachtwoord'],
  ['Filerna är för stora', 'filer', 'Filerna'],
  ['Dosyalar çok büyük', 'dosya', 'Dosyalar'],
  ['Пароль хранится в базе', 'паролей', 'Пароль'],
  ['Οι κωδικοί λήγουν', 'κωδικός', 'κωδικοί'],
] as const;

test.each(INFLECTED)('"%s" is found by %s', async (title, q, word) => {
  const { remember, find } = await testSearch();
  const id = remember(title);
  const [found] = (await find(q)).results;
  expect(found?.id).toBe(id);
  expect(found?.highlights.title.map((span) => found.title.slice(...span))).toEqual([word]);
});

test("another language's stems leave English and identifiers alone", async () => {
  const { remember, titles } = await testSearch();
  const english = ['We serve and parse the files', 'The DER key has the MIT licence', 'parseDateien'];
  for (const title of english) remember(title);
  expect(await titles('server parser Datei')).toEqual([]);
  expect(await titles('der mit')).toEqual(['The DER key has the MIT licence']);
});

test('the small words of a question count for nothing, and the same word beats its inflection', async () => {
  const { remember, titles } = await testSearch();
  for (const title of ['Die Rechnung ist ein PDF', 'Warum haben wir die Tests?', 'Die Rechnungen sind ein PDF'])
    remember(title);
  expect(await titles('Warum haben wir die Rechnung?')).toEqual([
    'Die Rechnung ist ein PDF',
    'Die Rechnungen sind ein PDF',
  ]);
});
