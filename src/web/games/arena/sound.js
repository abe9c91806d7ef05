// The arena's sounds, all made of plucked notes.

import { tone } from "../../lib/audio.js";

/** @import {Note} from "../../lib/audio.js" */

/** @type {(pitches: number[], gap: number, seconds: number) => Note[]} */
const tune = (pitches, gap, seconds) =>
  pitches.map((hertz, place) => ({ hertz, seconds, delay: place * gap, volume: 0.16 }));

/** @type {Record<string, Note[]>} */
const SOUNDS = {
  choose: [{ hertz: 660, seconds: 0.06, volume: 0.1 }],
  step: [{ hertz: 150, glideTo: 90, seconds: 0.07, volume: 0.16 }],
  neutral: [{ hertz: 900, glideTo: 220, seconds: 0.14, wave: "sawtooth", volume: 0.06 }],
  earth: [{ hertz: 110, glideTo: 60, seconds: 0.35, wave: "square", volume: 0.08 }],
  fire: [{ hertz: 140, glideTo: 520, seconds: 0.32, wave: "sawtooth", volume: 0.08 }],
  water: tune([1319, 988, 1568], 0.05, 0.2),
  air: [{ hertz: 400, glideTo: 1400, seconds: 0.35, wave: "sine", volume: 0.12 }],
  hit: [{ hertz: 190, glideTo: 50, seconds: 0.18, wave: "square", volume: 0.13 }],
  critical: tune([880, 1175, 1760], 0.04, 0.25),
  heal: tune([523, 659, 784], 0.07, 0.35),
  status: tune([440, 587], 0.07, 0.2),
  teleport: [{ hertz: 300, glideTo: 2000, seconds: 0.25, wave: "sine" }],
  summon: tune([196, 294, 392], 0.08, 0.3),
  death: [{ hertz: 260, glideTo: 40, seconds: 0.6, wave: "sawtooth", volume: 0.11 }],
  turn: tune([587, 880], 0.1, 0.4),
  hurry: [{ hertz: 1046, seconds: 0.05, volume: 0.1 }],
  victory: tune([392, 523, 659, 784, 659, 1047], 0.13, 0.6),
  defeat: tune([392, 349, 311, 262], 0.24, 0.7),
};

/** @param {string} name */
export function play(name) {
  for (const note of SOUNDS[name]) tone(note);
}
