import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Tool } from './tool.ts';

/** The part of JSON Schema that says which shape a value has. */
export type Schema = {
  type?: string | string[];
  enum?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  minLength?: number;
};

function jsonSchema(schema: z.ZodObject, io: 'input' | 'output'): Schema {
  // Without `$schema` the dialect is 2020-12, and clients that know only draft 7 still accept it.
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
    io,
    // What tells a model nothing is left out, since the list is sent with every turn.
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.minLength === 1) delete node.minLength;
      if (node.properties) delete node.additionalProperties;
      delete node.propertyNames;
    },
  });
  return json as Schema;
}

function oncePerTool<Value>(build: (tool: Tool) => Value): (tool: Tool) => Value {
  const built = new WeakMap<Tool, Value>();
  return (tool) => {
    const value = built.get(tool) ?? build(tool);
    built.set(tool, value);
    return value;
  };
}

/** With the unlisted parameters too. */
export const inputSchemaOf = oncePerTool((tool) => jsonSchema(tool.input, 'input'));

/** A tool as `tools/list` shows it. */
export const listingOf = oncePerTool((tool) => {
  const schema = inputSchemaOf(tool);
  const listed = Object.entries(schema.properties ?? {}).filter(([name]) => !tool.unlisted?.includes(name));
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: { ...schema, properties: Object.fromEntries(listed) },
    ...(tool.output && { outputSchema: jsonSchema(tool.output, 'output') }),
    annotations: tool.hints,
    // ChatGPT offers to link again, with more scope, only for a tool that declares this.
    securitySchemes: [{ type: 'oauth2', scopes: tool.scope ? [tool.scope] : [] }],
  } as ListedTool;
});
