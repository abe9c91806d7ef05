// Times, as people read them.

/**
 * The time of day for today, and with the date for any other day.
 * @param {number} milliseconds Unix time.
 */
export function when(milliseconds) {
  const date = new Date(milliseconds);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { timeStyle: "short", dateStyle: today ? undefined : "medium" });
}

/**
 * As "2026-03-01 18:30:00 UTC", which is how the server writes it.
 * @param {number} milliseconds Unix time. A log may claim any.
 */
export function inUtc(milliseconds) {
  return new Date(milliseconds).toJSON()?.replace(/T(.*)\..*/, " $1 UTC") ?? "an impossible time";
}

/**
 * The time that is left, as "4:05", or from an hour up as "2 h".
 * @param {number} seconds
 */
export function countdown(seconds) {
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
