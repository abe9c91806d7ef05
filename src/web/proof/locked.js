// A private session's page needs its event's token. A browser that may read the session can find it.

import { call } from "../lib/api.js";
import { seats } from "../lib/seats.js";
import { address } from "./address.js";

const { session, seq } = address;
const token = seats()[session]?.token;
const receipt = token && (await call(`/v1/sessions/${session}/events/${seq}`, { token }).catch(() => null));
const path = receipt?.url?.match(/\/shared\/.*/)?.[0];
if (path && path !== location.pathname + location.search) location.replace(path);
