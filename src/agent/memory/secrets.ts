const LABEL =
  "pass(?:word|code|phrase)|passwd|pwd|api[ _-]?key|(?:access|auth|api|bot) token|(?:secret|private|recovery|licen[cs]e) (?:key|code)|" +
  "(?:seed|recovery) phrase|client secret|passwort|kennwort|contraseña|senha|mot de passe|wachtwoord|lösenord|hasło|şifrem?|пароль";
const UNSPACED_LABEL = "密码|密碼|パスワード|暗証番号|비밀번호";
const IS = "(?:\\s(?:is|was|ist|lautet|es|est|è|é|är|to)\\s|[:=—])";
/** Where a password is kept, or what it is like, is no secret. */
const NO_VALUE =
  "(?:in|on|kept|stored|saved|the|a|not|too|im|en|dans|long|short|weak|strong|expired|required)(?:\\s|\\.?$)";

const SECRETS = [
  new RegExp(
    `(?<![a-z])(?:${LABEL})(?!\\p{L}| (?:manager|policy|hint|reset))[^\\n]{0,40}?${IS}\\s*(?!${NO_VALUE})\\S{3,}`,
    "iu",
  ),
  // With no verb, the value gives itself away by mixing letters and digits.
  new RegExp(`(?:${LABEL}) (?=\\S*\\d)\\S{5,}|(?:${UNSPACED_LABEL})[^\\n]{0,10}?[!-~]{4,}`, "iu"),
  /\b(pin|cvv|cvc|(door|gate|alarm|safe|security) code)\b[^.\n]{0,30}?[\s:=]\d{3,8}\b(?![.-]\d)/i,
  /(?<![a-z])(token|secret)\s*(is\s|[:=])\s*(?=\S*\d)\S{12,}/i,
  /\b(sk|pk|rk|gsk|xai|gh[opsu]|github_pat|glpat|hf|npm|pplx|xox[abp])[-_](?=[\w-]*[A-Z\d]|[a-z]{20})[\w-]{16,}|\bAKIA[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|\beyJ[\w-]{10,}\.[\w-]{10,}|PRIVATE KEY-----/,
  /\b[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{3,4}\b|\b3[47]\d\d[ -]\d{6}[ -]\d{5}\b|\b\d{3}-\d{2}-\d{4}\b|:\/\/[^\s:/]+:[^\s@/]+@/,
];

/** Whether text seems to give a password, a key or a card number. */
export function looksSecret(text: string): boolean {
  return SECRETS.some((pattern) => pattern.test(text));
}
