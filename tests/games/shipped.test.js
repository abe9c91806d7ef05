// The rules of the shipped games, and what they keep secret.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import cards from "../../src/games/matches/shipped/cards.js";
import liarsDice from "../../src/games/matches/shipped/liars-dice.js";
import raffle from "../../src/games/matches/shipped/raffle.js";
import { Match, seeded } from "./table.js";

const JUNK = [undefined, null, -1, 0.5, 1e9, "2", "length", true, [], [null], [[]], {}];

describe("Liar's Dice", () => {
  const withCups = (...cups) => {
    const match = new Match(liarsDice, { players: cups.length });
    Object.assign(match.state, { cups, turn: 0 });
    return match;
  };
  const sizes = (match) => match.state.cups.map((cup) => cup.length);

  test("a bid must be in turn, possible and higher", () => {
    const match = withCups([2, 3], [4, 4]);
    for (const [player, move, count, face, refusal] of [
      [1, "bid", 1, 2, "It is not your turn."],
      [0, "call", 0, 0, "Nobody has bid yet."],
      [0, "bid", 5, 2, "There are only 4 dice."],
      [0, "bid", 1, 1, "Bid a number of dice, and a face from 2 to 6."],
      [0, "bid", 2, 4],
      [0, "call", 0, 0, "It is not your turn."],
      [1, "bid", 2, 4, "Bid more dice, or as many of a higher face."],
      [1, "bid", 1, 6, "Bid more dice, or as many of a higher face."],
      [1, "bid", 2, 6],
      [0, "bid", 3, 2],
    ]) {
      assert.equal(match.attempt(player, move, { count, face }), refusal);
    }
    for (const junk of JUNK) assert(match.attempt(1, "bid", { count: junk, face: 6 }) && match.attempt(1, "bid", { count: 4, face: junk }));
  });

  test("ones are wild, a bid that is just met stands, and the loser opens", () => {
    for (const [count, left, opener] of [[3, [2, 1, 2], 1], [4, [1, 2, 2], 0]]) {
      const match = withCups([1, 5], [5, 6], [2, 3]);
      match.play(0, "bid", { count, face: 5 });
      match.play(1, "call");
      assert.deepEqual([sizes(match), match.waiting, match.state.bid], [left, [opener], null]);
      assert.deepEqual(match.view(null).last.cups, [[1, 5], [5, 6], [2, 3]]);
    }
  });

  test("a player with no dice is passed over, and the last with dice wins", () => {
    const match = withCups([2], [3], [4]);
    match.play(0, "bid", { count: 3, face: 6 });
    match.play(1, "call");
    assert.deepEqual([sizes(match), match.waiting, match.result], [[0, 1, 1], [1], null]);
    match.leave(1);
    assert.deepEqual(match.result, { winner: 2 });
  });

  test("the clock plays a match out by itself", () => {
    const match = new Match(liarsDice, { players: 6 });
    for (let timeouts = 0; !match.result; timeouts++) {
      assert(timeouts < 60);
      match.timeOut();
    }
  });

  test("nobody sees another's dice", () => {
    const [one, other] = [withCups([2, 3], [4, 4]), withCups([2, 3], [1, 6])];
    for (const player of [0, null]) assert.deepEqual(one.view(player), other.view(player));
    assert.deepEqual(one.view(1).cups, [[null, null], [4, 4]]);
  });
});

describe("the raffle", () => {
  const open = (options, below) => new Match(raffle, { players: 1, options, below });

  test("a pasted list gives the same tickets as a clean one", () => {
    for (const names of ["Ana Lee\nBo", "\ufeffAna\tLee\r\n\r\n Bo \r\n", "Ana\u00a0Lee\rBo", ["Ana Lee", "Bo"]]) {
      assert.deepEqual(open({ names }).state.tickets, ["Ana Lee", "Bo"]);
    }
  });

  test("a list that cannot be drawn from is refused with the cause", () => {
    const many = Array.from({ length: 10_001 }, (_, number) => `n${number}`);
    assert.throws(() => open({ names: "Ana, Bo, Cy" }), /two names or more, each on a line/);
    assert.throws(() => open({ names: "Ana\nBo\nBo", winners: 3 }), /3 winners cannot be drawn from 2 different names/);
    assert.throws(() => open({ names: `Ana\n\n${"x".repeat(81)}` }), /Line 3 has more than 80/);
    assert.throws(() => open({ names: many }), /There are 10001 names/);
    assert.equal(open({ names: many.slice(1) }).state.tickets.length, 10_000);
  });

  test("each ticket has the same chance, and nobody wins twice", () => {
    // Every sequence of draws from four tickets.
    const tally = {};
    for (let code = 0; code < 24; code++) {
      let rest = code;
      const below = (bound) => [rest % bound, (rest = Math.floor(rest / bound))][0];
      const match = open({ names: "Ana\nAna\nBo\nCy", winners: 2 }, below);
      match.play(0, "draw_all");
      tally[match.result.drawn] = (tally[match.result.drawn] ?? 0) + 1;
    }
    assert.deepEqual(tally, { "Ana,Bo": 6, "Ana,Cy": 6, "Bo,Ana": 4, "Bo,Cy": 2, "Cy,Ana": 4, "Cy,Bo": 2 });
  });

  test("winners come one at a time, and an entrant cannot pass for a player", () => {
    const match = open({ names: "{0}\n{1}", winners: 2 }, () => 0);
    match.play(0, "draw");
    assert.deepEqual([match.result, match.lines], [null, ["Winner 1 is {{0}."]]);
    match.play(0, "draw");
    assert.deepEqual(match.result.drawn, ["{0}", "{1}"]);
  });
});

describe("the card table", () => {
  const everyCard = ({ deck, centre, discards, seats }) => [deck, centre, discards, ...seats.flatMap(({ hand, front, won }) => [hand, front, won])].flat();
  const ids = (pile) => pile.map((card) => card.id);

  test("decks have the right cards", () => {
    const faces = (options) => new Match(cards, { options }).state.faces;
    assert.deepEqual(["standard", "jokers", "tarot"].map((deck) => new Set(faces({ deck })).size), [52, 53, 78]);
    assert.deepEqual(faces({ deck: "none", cards: " Seer\r\n\nWolf ", copies: 2 }), ["Seer", "Seer", "Wolf", "Wolf"]);
    assert.throws(() => faces({ deck: "none" }), /this has 0/);
  });

  test("a trick is dealt, played and collected, and the end takes everyone", () => {
    const match = new Match(cards);
    match.play(0, "deal", { count: 2 });
    const led = [0, 1].map((player) => match.view(player).seats[player].hand[0].face);
    led.forEach((face, player) => match.play(player, "play", { cards: [face] }));
    match.play(1, "collect");
    const { deck, seats } = match.view(null);
    assert.deepEqual([deck, seats[0].hand, seats[1].won.map((card) => card.face)], [48, [null], led]);
    assert.equal(match.attempt(0, "deal", { count: 25 }), "That takes 50 cards, and the deck has 48.");
    match.play(0, "finish");
    assert.equal(match.result, null);
    match.play(1, "finish");
    assert(match.result);
  });

  test("a card in another hand, in the deck or nowhere is refused alike", () => {
    const match = new Match(cards);
    match.play(0, "deal", { count: 1 });
    const { faces, deck, seats } = match.state;
    const refusals = [faces[seats[1].hand[0]], faces[deck[0]], "no card", ...JUNK].map((id) => match.attempt(0, "show", { cards: [id] }));
    assert.deepEqual([...new Set(refusals)], ["You can move only your own cards, and those that lie face up."]);
  });

  test("cards that stay face down leave no trace, however they are moved", () => {
    const seen = [1, 2].map((seed) => {
      const match = new Match(cards, { players: 3, below: seeded(seed) });
      const views = [];
      match.play(1, "draw", { count: 6 });
      for (const [move, more] of [["play", { down: true }], ["discard", { down: true }], ["give", { to: 2 }], ["collect"]]) {
        match.play(1, move, { cards: ids(match.view(1).seats[1].hand.slice(0, 1)), ...more });
        views.push(match.view(0), match.view(null));
      }
      match.leave(1);
      return [views, match.view(0), match.lines];
    });
    assert.deepEqual(seen[0], seen[1]);
  });

  test("two copies of a card cannot be told apart", () => {
    const views = [0, 1].map((copy) => {
      const match = new Match(cards, { options: { deck: "none", cards: "Wolf", copies: 2 } });
      match.state.deck = [copy, 1 - copy];
      match.play(0, "turn_up");
      return match.view(1);
    });
    assert.deepEqual(views[0], views[1]);
  });

  test("no card is ever lost or doubled, and no face-down card is in a hand or the deck", () => {
    const [match, below] = [new Match(cards, { players: 3, options: { copies: 2 } }), seeded(7)];
    const pick = (list) => list[below(list.length)];
    const made = new Set();
    for (let step = 0; step < 2000; step++) {
      const [player, move] = [below(3), pick(Object.keys(cards.moves))];
      const { seats, centre, discards } = match.view(player);
      const visible = ids([...seats.flatMap(({ hand, front }) => [...hand, ...front]), ...centre, ...discards].filter(Boolean));
      const args = { count: 1 + below(4), cards: [pick(visible), pick(visible)], down: below(2) === 0, to: below(3) };
      if (below(5) === 0) args[pick(Object.keys(args))] = pick(JUNK);
      if (!match.attempt(player, move, args)) made.add(move);
      assert.deepEqual(everyCard(match.state).sort((a, b) => a - b), [...match.state.faces.keys()]);
      const held = [...match.state.deck, ...match.state.seats.flatMap(({ hand }) => hand)];
      assert(!match.state.down.some((card) => held.includes(card)));
    }
    assert.equal(made.size, Object.keys(cards.moves).length);
  });
});
