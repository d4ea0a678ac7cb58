/** Window to main process: a request's name and arguments, answered with a Reply. */
export const REQUEST_CHANNEL = 'cairn:request';

/** Main process to window: an event's name and content. */
export const EVENT_CHANNEL = 'cairn:event';

/** Window to main process: the page now listens for commands. */
export const LISTENING_CHANNEL = 'cairn:listening';
