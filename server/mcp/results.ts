import type { CallToolResult } from '@modelcontextprotocol/server';
import { shrunk } from '../brain/answer-size.ts';
import type { AppError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { MEDIA, type Media, type Tool } from './tool.ts';

const SPARE_BYTES = 100;

const mendSurrogates = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? value.toWellFormed() : value;

interface Paged {
  results?: unknown[];
  next_offset?: number;
}

/** Codex drops the middle of a longer answer. Tools page what they can; this cuts whatever is still over. */
function withinLimit(text: string, tool: Tool | undefined): object {
  // A revision would let the client write the cut text back.
  const whole: Paged = JSON.parse(text, (key, value) =>
    key === 'revision' ? undefined : mendSurrogates(key, value),
  );
  const cut = shrunk(whole, LIMITS.answerBytes - SPARE_BYTES) as Paged;
  if (cut.next_offset) cut.next_offset -= (whole.results?.length ?? 0) - (cut.results?.length ?? 0);
  // A declared output has no room for another key.
  return tool?.output ? cut : { ...cut, truncated: true };
}

/** The same object twice: structured, and as JSON in a text block. */
function jsonAnswer(result: object, tool: Tool | undefined): CallToolResult {
  const text = JSON.stringify(result);
  const isOver = Buffer.byteLength(text) > LIMITS.answerBytes;
  // JSON escapes only lone surrogates this way, and some clients drop an answer that holds one.
  if (!isOver && !text.includes('\\ud'))
    return { structuredContent: { ...result }, content: [{ type: 'text', text }] };
  const structuredContent = isOver ? withinLimit(text, tool) : JSON.parse(text, mendSurrogates);
  return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
}

export function success({ [MEDIA]: media, ...result }: { [MEDIA]?: Media }, tool?: Tool): CallToolResult {
  const answer = jsonAnswer(result, tool);
  if (!media) return answer;
  const { mimeType } = media;
  const data = media.bytes.toString('base64');
  // Given structured content, Codex and Claude Code pass nothing else on to the model.
  return {
    content: [
      ...answer.content,
      mimeType.startsWith('image/')
        ? { type: 'image', mimeType, data }
        : { type: 'resource', resource: { uri: 'brainstem://attachment', mimeType, blob: data } },
    ],
  };
}

export function failure({ code, message, remedy }: AppError, tool: Tool | undefined): CallToolResult {
  const { content, structuredContent } = jsonAnswer({ error: code, message, suggestion: remedy }, tool);
  // Clients check structured content against the output schema even in a failure, and would hide the cause.
  return { isError: true, content, ...(!tool?.output && { structuredContent }) };
}
