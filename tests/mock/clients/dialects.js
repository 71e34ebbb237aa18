// How to ask each official client for one reply, and read what it assembled into one form.
const { Anthropic } = require('@anthropic-ai/sdk');
const { GoogleGenAI } = require('@google/genai');
const { OpenAI } = require('openai');

const schema = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
const messages = [{ role: 'user', content: 'hi' }];
const ofType = (list, type) => list.filter((each) => each.type === type);
const joined = (list, key) => list.map((each) => each[key] ?? '').join('');

const openai = {
  client: (url) => new OpenAI({ baseURL: `${url}/v1`, apiKey: 'x', maxRetries: 0 }),
  errorKind: (error) => error.code,
  rateLimit: 'rate_limit_exceeded',
};

const chat = {
  ...openai,
  finish: { stop: 'stop', calls: 'tool_calls', length: 'length' },
  async ask(url, stream) {
    const request = { model: 'm', messages, tools: [{ type: 'function', function: { name: 'bash', parameters: schema } }] };
    const api = this.client(url).chat.completions;
    // The helper knows no reasoning, which is an extension of this dialect.
    const deltas = [];
    const reply = await (stream
      ? api.stream({ ...request, stream_options: { include_usage: true } })
        .on('chunk', (chunk) => deltas.push(chunk.choices[0]?.delta ?? {})).finalChatCompletion()
      : api.create(request));
    const { message, finish_reason: finish } = reply.choices[0];
    return {
      text: message.content,
      reasoning: joined(stream ? deltas : [message], 'reasoning_content'),
      calls: (message.tool_calls ?? []).map(({ id, function: call }) => ({ id, name: call.name, arguments: JSON.parse(call.arguments) })),
      usage: [reply.usage.prompt_tokens, reply.usage.completion_tokens],
      finish,
    };
  },
};

const responses = {
  ...openai,
  finish: { stop: 'completed', calls: 'completed', length: 'max_output_tokens' },
  async ask(url, stream) {
    const request = { model: 'm', input: 'hi', tools: [{ type: 'function', name: 'bash', parameters: schema }] };
    const api = this.client(url).responses;
    const reply = await (stream ? api.stream(request).finalResponse() : api.create(request));
    if (reply.error) throw new Error(reply.error.message);
    return {
      text: joined(ofType(reply.output, 'message').flatMap((item) => item.content), 'text'),
      reasoning: joined(ofType(reply.output, 'reasoning').flatMap((item) => item.summary), 'text'),
      calls: ofType(reply.output, 'function_call').map((call) => ({ id: call.call_id, name: call.name, arguments: JSON.parse(call.arguments) })),
      usage: [reply.usage.input_tokens, reply.usage.output_tokens],
      finish: reply.incomplete_details?.reason ?? reply.status,
    };
  },
};

const anthropic = {
  client: (url) => new Anthropic({ baseURL: url, apiKey: 'x', maxRetries: 0 }),
  errorKind: (error) => error.error.error.type,
  rateLimit: 'rate_limit_error',
  finish: { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens' },
  async ask(url, stream) {
    const request = { model: 'm', max_tokens: 100, messages, tools: [{ name: 'bash', input_schema: schema }] };
    const api = this.client(url).messages;
    const reply = await (stream ? api.stream(request).finalMessage() : api.create(request));
    return {
      text: joined(reply.content, 'text'),
      reasoning: joined(reply.content, 'thinking'),
      calls: ofType(reply.content, 'tool_use').map(({ id, name, input }) => ({ id, name, arguments: input })),
      usage: [reply.usage.input_tokens, reply.usage.output_tokens],
      finish: reply.stop_reason,
    };
  },
};

const gemini = {
  client: (url) => new GoogleGenAI({ apiKey: 'x', httpOptions: { baseUrl: url, retryOptions: { attempts: 1 } } }),
  errorKind: (error) => JSON.parse(error.message).error.status,
  rateLimit: 'RESOURCE_EXHAUSTED',
  finish: { stop: 'STOP', calls: 'STOP', length: 'MAX_TOKENS' },
  async ask(url, stream) {
    const tools = [{ functionDeclarations: [{ name: 'bash', parametersJsonSchema: schema }] }];
    const chat = this.client(url).chats.create({ model: 'm', config: { tools } });
    const chunks = [];
    for await (const chunk of stream ? await chat.sendMessageStream({ message: 'hi' }) : [chat.sendMessage({ message: 'hi' })]) chunks.push(chunk);
    const parts = chat.getHistory().slice(1).flatMap((content) => content.parts);
    const { usageMetadata, candidates } = chunks.at(-1);
    return {
      text: joined(parts.filter((part) => !part.thought), 'text'),
      reasoning: joined(parts.filter((part) => part.thought), 'text'),
      calls: chunks.flatMap((chunk) => chunk.functionCalls ?? []).map(({ id, name, args }) => ({ id, name, arguments: args })),
      usage: [usageMetadata.promptTokenCount, usageMetadata.candidatesTokenCount],
      finish: candidates[0].finishReason,
    };
  },
};

exports.schema = schema;
exports.dialects = { chat, responses, anthropic, gemini };
