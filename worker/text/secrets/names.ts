// What a name, in any naming style, says about the value that it stands for.
import { wordSet } from './span.ts';

/**
 * - `password`: chosen by a person, so it may be any word.
 * - `secret`: named beyond doubt, as by `clientSecret` or `API_KEY`.
 * - `likely`: a word such as `token`, which has other meanings too.
 * - `possible`: a word such as `key`, which mostly has other meanings.
 */
export type Secrecy = 'password' | 'secret' | 'likely' | 'possible';

export const LONGEST_NAME = 80;

/** "Password" in other languages. */
export const PASSWORD_WORDS =
  `passwort kennwort wachtwoord contraseña contrasena senha hasło haslo lösenord passord adgangskode
  salasana heslo jelszó parola şifre sandi пароль κωδικός סיסמה المرور पासवर्ड รหัสผ่าน khẩu 密码 密碼 密钥 口令 パスワード 비밀번호`.split(
    /\s+/,
  );

/** Every name that `secrecyOf` knows holds one of these. */
export const NAME_CUES = [
  ...'pass pw psk psw secret token _tok key cred auth bearer salt pepper sig sessionid sid _pat pin otp hmac seed mnemonic phrase answer serial appid licen jwt'.split(
    ' ',
  ),
  ...PASSWORD_WORDS,
];

const PASSWORD = new RegExp(
  `(?:passw(?:or)?d|passphrase|passcode|pswd|^psk|^mnemonic|^(?:require|store|key|db|root|admin|user|ssh|smtp|ftp|bind|master)(?:pass|pwd?)|^masterauth|${PASSWORD_WORDS.join('|')})s?$`,
);
const SECRET =
  /secrets?$|^(?:api|access|secret|private|priv|license|auth|app|master|preshared)keys?$|^(?:api|auth|access)token$/;
const LIKELY = wordSet('token tok tokens credential credentials cred creds auth bearer jwt pepper otp totp pin');
const POSSIBLE = wordSet(
  'key keys pat authorization salt sig signature sessionid jsessionid phpsessid sessid sid hmac seed license licence serial appid',
);
const SHORT_PASSWORD = wordSet('pass pwd pw');

/** Before `key` or `token`, these leave no doubt. */
const CONFIRMING =
  wordSet(`api access secret private priv signing sign encryption encrypt crypto master license licence auth
  account app application client consumer subscription service shared admin deploy refresh bearer bot session webhook hmac
  aes jwt ssh oauth personal security recovery seed unseal write ingest functions`);
/** Before a secret's name, these say that it is something else. */
const DENYING =
  wordSet(`public pub publishable primary foreign sort partition cache idempotency object row index map hot
  translation query lookup gpg pgp site host page next prev continuation cancellation cancel design max min num total input
  output has is no use show hide invalid missing first second last render compiler`);
/** After a secret's name, these say that the value is about the secret. */
const DESCRIBING =
  wordSet(`file files filename path paths dir directory folder url uri endpoint name names id ids arn ref type
  types kind length len size count limit min max ttl timeout expiry expires expiration lifetime age at time date field label
  placeholder hint prompt text title message msg error err description help header prefix suffix pattern regex re format
  policy rules required enabled disabled mode method methods provider scheme source store storage manager service helper url
  algorithm algo alg version rounds cost usage used budget reset input param parameter env var variable command cmd class
  user username email host domain port region issuer audience scope scopes strength stdin fingerprint location index
  encoder hasher hashers validator validators authentication encryption changed status state callback handler code rate`);
/** After a secret's name, these only say which one it is. */
const QUALIFYING =
  wordSet(`prod production live dev development stage staging test testing qa uat local ci old new current
  previous next default backup primary secondary value val string str raw plain plaintext base b hex data bytes confirm
  confirmation admin root ro rw v hash phrase`);

/** In a sentence a name may be two words, as in `API key`, `public key`, `seed phrase` and `mot de passe`. */
export function isTwoWordName(first: string, second: string): boolean {
  if (`${first} ${second}` === 'de passe') return true;
  return (
    /^(?:key|token|phrase)$/i.test(second) && [CONFIRMING, DENYING].some((words) => words.has(first.toLowerCase()))
  );
}

export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}ー]+/gu) ?? []).map((word) => word.toLowerCase());
}

function secrecyOfWord(word: string, before: string | undefined): Secrecy | undefined {
  if (PASSWORD.test(word) || (word === 'passe' && before === 'de')) return 'password';
  if (SHORT_PASSWORD.has(word)) return before ? 'password' : 'likely';
  if (word === 'answer' && before === 'security') return 'password';
  if (word === 'phrase' && /^(?:seed|recovery|secret)$/.test(before ?? '')) return 'password';
  if (word === 'salt' && CONFIRMING.has(before ?? '')) return 'secret';
  if (SECRET.test(word)) return 'secret';
  if (/^(?:key|token)s?$/.test(word) && CONFIRMING.has(before ?? '')) return 'secret';
  if (LIKELY.has(word) || word.endsWith('token')) return 'likely';
  return POSSIBLE.has(word) ? 'possible' : undefined;
}

/** The last word that speaks of a secret decides, with the words on either side of it. */
export function secrecyOf(name: string): Secrecy | undefined {
  const words = wordsOf(name);
  let hasUnknownSuffix = false;
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] ?? '';
    const before = words[at - 1];
    const secrecy = secrecyOfWord(word, before);
    if (secrecy) {
      if (DENYING.has(before ?? '') && !(secrecy === 'password' && /^(?:primary|host|site)$/.test(before ?? '')))
        return undefined;
      // In `DB_PASSWORD_EU` the suffix is a place, while `passwordDialog` is no password.
      if (!hasUnknownSuffix || (name === name.toUpperCase() && (secrecy === 'password' || secrecy === 'secret')))
        return secrecy;
      return secrecy === 'possible' ? undefined : secrecy === 'likely' ? 'possible' : 'likely';
    }
    // Vault's `secret_id` is a secret.
    if (DESCRIBING.has(word)) return word === 'id' && before === 'secret' ? 'possible' : undefined;
    hasUnknownSuffix ||= !QUALIFYING.has(word);
  }
  return undefined;
}
