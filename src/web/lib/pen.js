// Small helpers for drawing on a canvas.

/** @typedef {CanvasRenderingContext2D} Pen */

export const TURN = 2 * Math.PI;
export const QUARTER = Math.PI / 2;

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function disc(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {string | CanvasGradient} colour
 * @param {[x: number, y: number, width: number, height: number]} box
 * @param {number | number[]} radius
 */
export function slab(pen, colour, box, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(...box, radius);
  pen.fill();
}

/**
 * Strokes a path, or else the current one.
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 */
export function outline(pen, colour, width, /** @type {Path2D | undefined} */ path = undefined) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineJoin = "round";
  if (path) pen.stroke(path);
  else pen.stroke();
}

/**
 * Draws with the pen moved, turned and scaled, and puts it back afterwards.
 * @param {Pen} pen
 * @param {{x?: number, y?: number, angle?: number, scale?: number, alpha?: number}} pose
 * @param {() => void} draw
 */
export function posed(pen, { x = 0, y = 0, angle = 0, scale = 1, alpha = 1 }, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(scale, scale);
  pen.globalAlpha *= alpha;
  draw();
  pen.restore();
}

/**
 * Draws something over its own soft shadow. For sprites only, since blurring is slow.
 * @param {Pen} pen
 * @param {() => void} draw
 */
export function shadowed(pen, draw) {
  const tilePixels = pen.getTransform().a;
  posed(pen, {}, () => {
    Object.assign(pen, { shadowColor: "#0007", shadowBlur: tilePixels * 0.12, shadowOffsetY: tilePixels * 0.07 });
    draw();
  });
  draw();
}

// Browsers lay out type badly at sizes under a pixel, so it is set large and scaled down.
const TYPE_PIXELS = 32;

/**
 * Writes centred text, on a pill if it has a `backing`.
 * @param {Pen} pen
 * @param {string} text
 * @param {{x?: number, y?: number, size: number, colour?: string, backing?: string}} style
 */
export function write(pen, text, { x, y, size, colour = "#f4f6fb", backing }) {
  posed(pen, { x, y, scale: size / TYPE_PIXELS }, () => {
    pen.font = `700 ${TYPE_PIXELS}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    if (backing) {
      const width = pen.measureText(text).width + TYPE_PIXELS;
      slab(pen, backing, [-width / 2, -0.8 * TYPE_PIXELS, width, 1.6 * TYPE_PIXELS], TYPE_PIXELS / 2);
    }
    pen.fillStyle = colour;
    pen.fillText(text, 0, 2);
  });
}

/**
 * A filled arrowhead that points north.
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} size
 */
export function arrowhead(pen, colour, size) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(0, -size * 0.6);
  pen.lineTo(size, size * 0.6);
  pen.lineTo(-size, size * 0.6);
  pen.closePath();
  pen.fill();
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));
