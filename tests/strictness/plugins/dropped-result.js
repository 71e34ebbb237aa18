// A pi extension that saves tokens by dropping tool results, and leaves their calls.
export default function (pi) {
  pi.on('before_provider_request', ({ payload }) => ({
    ...payload,
    messages: payload.messages.filter(({ role }) => role !== 'tool'),
  }));
}
