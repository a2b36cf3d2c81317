import { expect, test } from 'vitest';
import { redactor } from './redact';

const redact = redactor(['ACME-\\d+']);
// Put together here, so that the file itself holds nothing that looks like a credential.
const random = 'a1B2c3D4'.repeat(5);

test.each([
  [`use sk-ant-${random} now`, 'use [redacted] now'],
  [`ghp_${random}`, '[redacted]'],
  [`AKIA${'A1'.repeat(8)}`, '[redacted]'],
  [`eyJ${random}.eyJ${random}.${random}`, '[redacted]'],
  [`-----BEGIN RSA PRIVATE ${'KEY'}-----\nabc\n-----END RSA PRIVATE KEY----- ok`, '[redacted] ok'],
  ['postgres://app:hunter2@db/shop', 'postgres://app:[redacted]@db/shop'],
  [`Authorization: Bearer ${random}`, 'Authorization: Bearer [redacted]'],
  ['DB_PASSWORD=hunter22 run', 'DB_PASSWORD=[redacted] run'],
  ['{"api_key": "no digits here"}', '{"api_key": [redacted]}'],
  ['密码：abc12345', '密码：[redacted]'],
  [`OPENROUTER=sk-or-v1-${random}`, 'OPENROUTER=[redacted]'],
  ['DB_PASS=hunter22 SECRET_KEY_BASE=abc123def', 'DB_PASS=[redacted] SECRET_KEY_BASE=[redacted]'],
  ['**Password**: S3cretPass99', '**Password**: [redacted]'],
  ["'password'   => 'correct horse'", "'password'   => [redacted]"],
  ['mysql -u app -pHunter2 && curl -u admin:Hunter2 url', 'mysql -u app -p[redacted] && curl -u admin:[redacted] url'],
  ['the db password is Hunter2Hunter2', 'the db password is [redacted]'],
  ['postgres://app:p@ssw0rd@db/shop', 'postgres://app:[redacted]@db/shop'],
  [`-----BEGIN PRIVATE ${'KEY'}-----\n${random}\nwas cut short`, '[redacted]\nwas cut short'],
  ['ticket ACME-42', 'ticket [redacted]'],
])('%j is redacted', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([
  'The token: expired again',
  `It starts with -----BEGIN PRIVATE ${'KEY'}----- and fails. Never log it.`,
  '报错说密码：长度必须至少8位',
  'const token = getToken();',
  'task-notification-handler-for-workers',
  'commit 9f8e7d6c5b4a39281706',
])('%j is left alone', (text) => expect(redact(text)).toBe(text));
