// Opening a session.

import { GAMES } from "../games/index.js";
import { Problem } from "../lib/api.js";
import { openForm } from "../lib/dialog.js";
import { choice, el, field } from "../lib/dom.js";
import { ownServer, throwAsProblem } from "../lib/package.js";
import { keepSeat } from "../lib/seats.js";
import { chosenKey, signingField } from "../lib/signing.js";
import { load, save } from "../lib/storage.js";
import { isTheServers } from "../lib/words.js";

/** @type {Record<string, string>} */
const SHARED_ROLL_SHOWS = {
  private: "A shared roll shows that roll and nothing else.",
  unlisted: "A shared roll shows the whole game, later moves too, for good.",
  public: "A shared roll shows the whole game, as the server's list does.",
};

export function nameField() {
  const value = load("name", "");
  const box = el("input", { name: "player", value, required: true, maxlength: 64, autocomplete: "nickname" });
  box.addEventListener("input", () => box.setCustomValidity(isTheServers(box.value) ? "That is the server's own name. Choose another." : ""));
  return field("Your name", box);
}

/** @param {string} tab The game to start on. */
export function openNewGame(tab) {
  const tokenBox = el("input", { name: "token", type: "password", autocomplete: "off", value: load("creation", "") });
  const tokenField = field("Creation token", tokenBox, "Whoever runs this server can give it to you.");
  tokenField.hidden = true;
  const options = gameOptions(tab);
  const fields = [
    nameField(),
    field("Name of the game", el("input", { name: "name", maxlength: 100, placeholder: "Friday night", autocomplete: "off" })),
    visibilityField(),
    signingField(),
    options.fields,
    tokenField,
  ];
  openForm("New game", fields, "Start", async (values) => {
    try {
      location.hash = `#/play/${await create(values, options.read()).catch(throwAsProblem)}/${tab}`;
    } catch (problem) {
      if (!(problem instanceof Problem) || problem.status !== 401) throw problem;
      tokenField.hidden = false;
      tokenBox.focus();
      throw new Error(values.token ? "That is not this server's creation token." : "This server asks for its creation token.");
    }
  });
}

function visibilityField() {
  const visibility = choice({
    private: "Only the players and their guests",
    unlisted: "Anyone with any link into it",
    public: "Anyone: list it on this server",
  });
  visibility.name = "visibility";
  const hint = el("small", { role: "status" });
  const explain = () => (hint.textContent = `${SHARED_ROLL_SHOWS[visibility.value]} Playing always takes an invite.`);
  visibility.addEventListener("change", explain);
  explain();
  const labelled = field("Who may watch", visibility);
  labelled.append(hint);
  return labelled;
}

/**
 * The options of each game that has any. Only those of the game to start on are unfolded.
 * @param {string} tab
 */
function gameOptions(tab) {
  const parts = GAMES.flatMap(({ name, title, newGame }) => (newGame ? [{ name, title, ...newGame() }] : []));
  return {
    fields: parts.map(({ name, title, fields }) => el("details", { open: name === tab }, el("summary", {}, `${title} options`), fields)),
    read: () => Object.fromEntries(parts.map(({ name, read }) => [name, read()])),
  };
}

/**
 * @param {Record<string, string>} values
 * @param {Record<string, unknown>} options By the game's name.
 * @returns {Promise<string>} The session's id.
 */
async function create(values, options) {
  const { player, name, visibility, token } = values;
  const body = { name: name.trim() || `${player.trim()}'s table`, host: player, visibility, ...options };
  const [server, playerKey] = [ownServer({ creationToken: token }), await chosenKey(values)];
  const { host } = await server.open(/** @type {any} */ (body), { playerKey });
  save("name", player);
  save("creation", token || null);
  keepSeat(host.session.id, { token: host.token, name: body.name, playerName: player, playerKey: playerKey?.secret, key: await server.key() });
  return host.session.id;
}
