// The colours of the board.

export const INK = {
  beyond: "#091110",
  ground: "#183230",
  grid: "#203e3b",
  majorGrid: "#2c514c",
  dark: "#10151f",
  light: "#f4f6fb",
  muted: "#b3c2c0",
  gold: "#f5c451",
  good: "#5fe0a0",
  bad: "#ff5c6c",
  select: "#6cc4ff",
};
