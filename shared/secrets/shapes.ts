/** Secrets that can be told by their shape. Only their kind is ever reported. */

const SHAPES: [kind: string, shape: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]{0,120}?[A-Za-z\d+/]{40}/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{40})/],
  ['a GitLab token', /\bglpat-[\w-]{20}/],
  ['a Slack token', /\bxox[abprs]-\d{8}[\w-]{16}/],
  ['a Stripe key', /\b[sr]k_live_[A-Za-z\d]{20}/],
  ['a Google API key', /\bAIza[\w-]{35}(?![\w-])/],
  ['an AWS access key', /\bAKIA[A-Z\d]{16}\b/],
  ['an npm token', /\bnpm_[A-Za-z\d]{36}\b/],
  ['a model provider’s API key', /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin)-[\w-]{32}|[A-Za-z\d]{32})/],
];

/** One pass that spares ordinary text all the others. */
const ANY_PREFIX = /PRIVATE KEY|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|k_live_|AIza|AKIA|npm_|sk-/;
/** Documentation shows the shape with a filler. */
const FILLER = /example|your|x{6}|0{8}/i;

export function kindOfSecretIn(text: string): string | undefined {
  if (!ANY_PREFIX.test(text)) return undefined;
  for (const [kind, shape] of SHAPES)
    for (const [match] of text.matchAll(new RegExp(shape, 'g'))) if (!FILLER.test(match)) return kind;
  return undefined;
}

/** A shape matches only the start of a secret, so the rest goes with it: for a key, all that follows. */
export function maskSecrets(text: string): string {
  if (!ANY_PREFIX.test(text)) return text;
  return SHAPES.reduce((masked, [kind, { source }]) => {
    const rest = source.startsWith('-----') ? '[^]*' : String.raw`[\w-]*`;
    return masked.replace(new RegExp(source + rest, 'g'), `[${kind}]`);
  }, text);
}
