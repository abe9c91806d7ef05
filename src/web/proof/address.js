// What the address of an event's page says: [/shared/TOKEN]/sessions/SESSION/events/SEQ[?token=TOKEN]

const PATH = /(?:\/shared\/([^/]*))?\/sessions\/([^/]*)\/events\/([^/]*)$/;
const [, shared, session = "", seq = ""] = location.pathname.match(PATH) ?? [];

export const address = { session, seq, token: new URLSearchParams(location.search).get("token") ?? shared };
