// A whole tool loop through each official client, which sends back what it was given. Each returns
// the last text, after it has answered every call with "42".
const { dialects, schema } = require('./dialects.js');

const prompt = { role: 'user', content: 'hi' };

async function chat(url, stream) {
  const api = dialects.chat.client(url).chat.completions;
  const tools = [{ type: 'function', function: { name: 'bash', parameters: schema } }];
  const request = { model: 'm', messages: [prompt], tools };
  for (;;) {
    const { message } = (await (stream ? api.stream(request).finalChatCompletion() : api.create(request))).choices[0];
    if (!message.tool_calls?.length) return message.content;
    const results = message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: '42' }));
    request.messages.push(message, ...results);
  }
}

const responsesWith = (store) => async (url, stream) => {
  const api = dialects.responses.client(url).responses;
  const request = { model: 'm', store, input: [prompt], tools: [{ type: 'function', name: 'bash', parameters: schema }] };
  for (;;) {
    const { id, output } = await (stream ? api.stream(request).finalResponse() : api.create(request));
    const calls = output.filter(({ type }) => type === 'function_call');
    if (!calls.length) return output.at(-1).content[0].text;
    const results = calls.map(({ call_id }) => ({ type: 'function_call_output', call_id, output: '42' }));
    if (store) Object.assign(request, { previous_response_id: id, input: results });
    else request.input.push(...output, ...results);
  }
};

async function anthropic(url, stream) {
  const api = dialects.anthropic.client(url).messages;
  const request = { model: 'm', max_tokens: 100, messages: [prompt], tools: [{ name: 'bash', input_schema: schema }] };
  for (;;) {
    const { content } = await (stream ? api.stream(request).finalMessage() : api.create(request));
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (!calls.length) return content.at(-1).text;
    const results = calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: '42' }));
    request.messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
}

async function gemini(url, stream) {
  const tools = [{ functionDeclarations: [{ name: 'bash', parametersJsonSchema: schema }] }];
  const session = dialects.gemini.client(url).chats.create({ model: 'gemini-3-pro', config: { tools } });
  for (let message = 'hi'; ; ) {
    const parts = [];
    for await (const chunk of stream ? await session.sendMessageStream({ message }) : [session.sendMessage({ message })]) {
      parts.push(...chunk.candidates[0].content.parts);
    }
    const calls = parts.flatMap((part) => part.functionCall ?? []);
    if (!calls.length) return parts.map((part) => part.text).join('');
    message = calls.map(({ id, name }) => ({ functionResponse: { id, name, response: { output: '42' } } }));
  }
}

exports.loops = { chat, 'responses by id': responsesWith(true), 'responses unstored': responsesWith(false), anthropic, gemini };
