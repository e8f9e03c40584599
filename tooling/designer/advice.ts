import { snakeCase } from '../../shared/registry/names.ts';
import type { Tool } from '../../shared/registry/tool.ts';
import type { Settings } from '../project/edit/settings.ts';
import { mayInject } from '../project/review.ts';
import { argumentsOf, shownNames } from './exposed.ts';

/** GitHub Copilot takes no more. */
const MOST_TOOLS = 128;
const MANY_TOOLS = 40;
const LONG_NAME = 40;
const MANY_ARGUMENTS = 12;
const MANY_TOKENS = 1000;
const FEWEST_WORDS = 3;

const SECRET =
  /(?:^|_)(?:pass_?(?:word|wd|phrase|code)|pwd|secret|token|(?:api|private|access)_?key|credentials?|salt|hash|ssn|social_security|national_id|passport|(?:credit_?card|card_?(?:number|num|no))|cvv|cvc|iban|pin|connection_string)(?:_|$)/;
const IDENTITY =
  /^(?:p_)?(?:(?:current|calling|acting|logged_in)_\w+|(?:user|tenant|login)_?(?:id|name)|is_admin|\w+ed_by)$/;
const CODE_PREFIX = /^(?:u?sp|up|pr|prc|proc|fn|udf|ufn)_/;
const COMMON_SHORT_FORMS = new Set(['csv', 'pdf', 'sql', 'xml', 'html', 'http', 'sms', 'crm', 'hr', 'dns']);

export interface Advice {
  /** A risk can leak or lose data. A hint is about how well agents use the tool. */
  level: 'risk' | 'hint';
  title: string;
  text: string;
}

export interface Subject {
  tool: Tool;
  settings: Settings;
  tokens: number;
  /** With this one. */
  enabledTools: number;
}

type Rule = (subject: Subject) => Advice | false;

const hint = (title: string, text: string): Advice => ({ level: 'hint', title, text });
const risk = (title: string, text: string): Advice => ({ level: 'risk', title, text });

function isCryptic(name: string): boolean {
  const words = snakeCase(name).split('_');
  const isCode = (word: string): boolean => /^[^aeiouy]{2,}$|\d{3}/.test(word) && !COMMON_SHORT_FORMS.has(word);
  return CODE_PREFIX.test(snakeCase(name)) || words.some(isCode) || words.every((word) => word.length < 3);
}

const RULES: Rule[] = [
  ({ tool }) =>
    mayInject(tool) &&
    risk(
      'Free text beside dynamic SQL',
      'If the procedure joins an argument into its SQL, an agent can run its own. Give that argument allowed values or a pattern.',
    ),
  ({ tool }) => {
    const names = [...new Set(shownNames(tool).filter((name) => SECRET.test(snakeCase(name.split('.').at(-1)!))))];
    return (
      names.length > 0 &&
      risk(
        'A column looks like a secret',
        `Agents, and the models behind them, get ${names.join(', ')}. Hide what they do not need.`,
      )
    );
  },
  ({ tool }) => {
    const names = argumentsOf(tool)
      .map(([name]) => name)
      .filter((name) => IDENTITY.test(snakeCase(name)));
    return (
      names.length > 0 &&
      risk(
        'The agent may say who it is',
        `It can send any ${names.join(', ')}. If that means the caller, bind it to a claim.`,
      )
    );
  },
  ({ tool, settings }) => {
    const text = ((settings['description'] ?? tool.procedure.description ?? '') as string).trim();
    if (!text)
      return hint(
        'No description',
        'Agents choose a tool by its description. Say what it does, when to use it and what it returns.',
      );
    const words = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text)].filter(
      ({ isWordLike }) => isWordLike,
    );
    return (
      words.length < FEWEST_WORDS && hint('A very short description', 'Say when to use the tool, and what it returns.')
    );
  },
  ({ tool: { definition } }) =>
    isCryptic(definition.name) &&
    hint(
      'A cryptic name',
      'Prefixes, codes and abbreviations mean nothing to an agent. Use plain words, such as find_open_orders.',
    ),
  ({ tool: { definition } }) =>
    definition.name.length > LONG_NAME &&
    hint(
      'A long name',
      `Clients put the server's name in front, and may refuse the whole. Keep to ${LONG_NAME} characters.`,
    ),
  ({ settings }) =>
    settings['effect'] === undefined &&
    hint(
      'No effect is chosen',
      'So it counts as destructive, and clients ask before each call. Choose read if it changes nothing.',
    ),
  ({ tool }) => {
    const bare = argumentsOf(tool)
      .filter(([, { description }]) => !description)
      .map(([name]) => name);
    return (
      bare.length > 0 &&
      hint('Arguments with no description', `An agent has to guess the meaning of ${bare.join(', ')}.`)
    );
  },
  ({ tool, settings }) =>
    settings['input'] === 'json' &&
    argumentsOf(tool).length === 0 &&
    hint('No input schema', 'An agent cannot tell what the JSON should hold. Add its fields.'),
  ({ tool }) =>
    argumentsOf(tool).length > MANY_ARGUMENTS &&
    hint(
      'Many arguments',
      `Agents slip more often with ${argumentsOf(tool).length}. Give those that never vary a fixed value.`,
    ),
  ({ tool: { procedure, output } }) =>
    output.mode === 'rows' &&
    procedure.kind !== 'method' &&
    !procedure.columns &&
    hint(
      'The columns are unknown',
      'Try the tool and keep its shape. Agents then know what to expect, and its columns can be checked for secrets.',
    ),
  ({ tokens }) =>
    tokens > MANY_TOKENS &&
    hint(
      'A large definition',
      'Every conversation pays for it, used or not. Shorten its descriptions, or hide columns.',
    ),
  ({ enabledTools }) =>
    enabledTools > MANY_TOOLS &&
    hint(
      'Too many tools',
      `With ${enabledTools} enabled, agents choose less well${enabledTools > MOST_TOOLS ? `, and some clients stop at ${MOST_TOOLS}` : ''}. Enable fewer, or split them by scope.`,
    ),
];

export function adviceFor(subject: Subject): Advice[] {
  return RULES.flatMap((rule) => rule(subject) || []);
}
