// Draws a board on a canvas. Shapes are in units of one cell, about its centre.

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import('./trace.js').Scene} Scene */

/** @param {string} name */
export const colour = (name) =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext('2d'));

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {Path2D|string} path
 */
function fill(pen, name, path) {
  pen.fillStyle = colour(name);
  pen.fill(new Path2D(path));
}

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {number} width
 * @param {Path2D|string} path
 */
function stroke(pen, name, width, path, lineCap = 'round') {
  Object.assign(pen, {strokeStyle: colour(name), lineWidth: width, lineCap});
  pen.stroke(new Path2D(path));
}

/** @param {number} radius */
function circle(radius) {
  const path = new Path2D();
  path.arc(0, 0, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * @param {Pen} pen
 * @param {number} marble
 * @param {string} name
 * @param {number} height
 */
function digit(pen, marble, name, height) {
  pen.save();
  pen.scale(height / 100, height / 100);
  Object.assign(pen, {font: '700 100px system-ui, sans-serif', textAlign: 'center'});
  pen.fillStyle = colour(name);
  pen.fillText(marble === 255 ? '+' : String(marble), 0, 36, 120);
  pen.restore();
}

/**
 * Unless the cells are `roomy`, a shape fills its cell so that its number can be read.
 * @type {Record<string, (pen: Pen, marble: number, roomy: boolean) => void>}
 */
const SHAPES = {
  marble(pen, marble, roomy) {
    fill(pen, `marble-${marble > 3 ? 'other' : marble}`, circle(roomy ? 0.37 : 0.45));
    digit(pen, marble, 'digit', roomy ? 0.42 : 0.7);
  },
  struck(pen, marble, roomy) {
    fill(pen, 'ice', 'M0 -.48L.48 0L0 .48L-.48 0z');
    digit(pen, marble, 'card', roomy ? 0.42 : 0.62);
  },
  exploding(pen, marble, roomy) {
    const corners = Array.from({length: 20}, (unused, i) => {
      const [radius, angle] = [i % 2 ? 0.34 : roomy ? 0.46 : 0.5, i * Math.PI / 10];
      return `${(radius * Math.sin(angle)).toFixed(3)} ${(radius * Math.cos(angle)).toFixed(3)}`;
    });
    fill(pen, 'blast', `M${corners.join('L')}z`);
    digit(pen, marble, 'card', roomy ? 0.42 : 0.66);
  },
  differs(pen, marble, roomy) {
    stroke(pen, 'differs', roomy ? 0.07 : 0.14, 'M-.44 -.44h.88v.88h-.88z');
  },
  socket(pen) {
    fill(pen, 'line', circle(0.07));
  },
  shark(pen) {
    fill(pen, 'accent', circle(0.43));
    fill(pen, 'on-accent', 'M-.24 .11Q-.16 -.22 .15 -.28Q.06 -.06 .2 .11z');
    stroke(pen, 'on-accent', 0.045, 'M-.27 .2q.07 -.06 .135 0t.135 0t.135 0t.135 0');
  },
};

/**
 * @param {number} pixels
 * @param {string} shape
 * @param {number} marble
 * @param {boolean} roomy
 */
export function spriteOf(pixels, shape, marble, roomy) {
  const canvas = document.createElement('canvas');
  canvas.width = canvas.height = pixels;
  const pen = penOf(canvas);
  pen.setTransform(pixels, 0, 0, pixels, pixels / 2, pixels / 2);
  SHAPES[shape](pen, marble, roomy);
  return canvas;
}

/**
 * Where each marble was before a close-up.
 * @param {Uint8Array} before
 * @param {Uint8Array} after
 */
function originsOf(before, after) {
  /** @type {number[]} */
  const origins = [];
  before.forEach((marble, position) => {
    if (marble !== 0 && marble === after[origins.length]) origins.push(position);
  });
  return origins;
}

/** It draws at one size and in one theme. */
export class Board {
  /**
   * A cell is a whole number of the screen's pixels, so that shapes are copied unblurred.
   * @param {HTMLCanvasElement} canvas
   * @param {import('./trace.js').Trace} trace
   * @param {number} width
   */
  constructor(canvas, trace, width) {
    const LARGEST_CANVAS = 4096;  // A phone may refuse a larger one.
    const scale = Math.min(devicePixelRatio, LARGEST_CANVAS / width);
    this.trace = trace;
    this.pen = penOf(canvas);
    this.cell = Math.max(1, Math.floor(width * scale / (trace.size + 0.2)));
    this.margin = Math.ceil(this.cell / 10);
    this.roomy = this.cell / scale >= 26;
    this.side = canvas.width = canvas.height = this.cell * trace.size + 2 * this.margin;
    canvas.style.width = `${this.side / scale}px`;
    /** These two are in the page's pixels. */
    this.shownCell = this.cell / scale;
    this.shownMargin = this.margin / scale;
    this.places = trace.spiral.map((cell) => this.corner(cell));
    /** @type {Record<string, HTMLCanvasElement[]>} */
    this.sprites = {};
    this.ground = this.drawGround();
  }

  /**
   * @param {number} cell
   * @return {[number, number]}
   */
  corner(cell) {
    const {size} = this.trace;
    return [
      this.margin + cell % size * this.cell, this.margin + Math.floor(cell / size) * this.cell
    ];
  }

  /** The walls are what is left of a block once the spiral is cut through it. */
  drawGround() {
    const ground = document.createElement('canvas');
    ground.width = ground.height = this.side;
    const pen = penOf(ground);
    const centre = this.corner((this.trace.size ** 2 - 1) / 2);
    const track = new Path2D();
    for (const [x, y] of [centre, ...this.places])
      track.lineTo(x + this.cell / 2, y + this.cell / 2);
    const wall = Math.max(1, Math.round(this.cell / 20));
    stroke(pen, 'wall', this.cell + wall, track, 'square');
    stroke(pen, 'floor', this.cell - wall, track, 'square');
    for (const place of this.places) pen.drawImage(this.sprite('socket'), ...place);
    pen.drawImage(this.sprite('shark'), ...centre);
    return ground;
  }

  /** @param {string} shape */
  sprite(shape, marble = 0) {
    const sprites = this.sprites[shape] ??= [];
    return sprites[marble] ??= spriteOf(this.cell, shape, marble, this.roomy);
  }

  /**
   * @param {string} shape
   * @param {number} marble
   * @param {number} position Between two whole ones, that of a marble on its way.
   */
  put(shape, marble, position, scale = 1) {
    const from = this.places[Math.floor(position)];
    const to = this.places[Math.ceil(position)];
    const size = this.cell * scale;
    const x = Math.round(from[0] + (to[0] - from[0]) * (position % 1) - (size - this.cell) / 2);
    const y = Math.round(from[1] + (to[1] - from[1]) * (position % 1) - (size - this.cell) / 2);
    this.pen.drawImage(this.sprite(shape, marble), x, y, size, size);
  }

  /**
   * @param {Spell} spell
   * @param {number} done
   */
  drawBeam({direction, distance}, done) {
    const reach = Math.min(distance, (this.trace.size - 1) / 2) * done * this.cell;
    const turns =
        ['DIRECTION_RIGHT', 'DIRECTION_DOWN', 'DIRECTION_LEFT', 'DIRECTION_UP'].indexOf(direction);
    this.pen.save();
    this.pen.translate(this.side / 2, this.side / 2);
    this.pen.rotate(turns * Math.PI / 2);
    Object.assign(this.pen, {globalAlpha: 0.28, fillStyle: colour('ice')});
    this.pen.fillRect(this.cell / 2, -this.cell / 2, reach, this.cell);
    this.pen.restore();
  }

  /**
   * @param {Scene} scene
   * @param {Scene} before
   * @param {number} done From 0 to 1: how far the change from `before` has come.
   * @param {number[]} differences
   */
  draw(scene, before, done, differences) {
    const {phase, line, gone} = scene;
    this.pen.clearRect(0, 0, this.side, this.side);
    this.pen.drawImage(this.ground, 0, 0);
    if (phase === 'PHASE_STRIKE') this.drawBeam(this.trace.spells[(scene.spell ?? 1) - 1], done);
    // Among thousands of marbles, the few that explode would not be seen.
    this.pen.globalAlpha = !this.roomy && phase === 'PHASE_EXPLOSION' ? 1 - 0.55 * done : 1;
    const origins = phase === 'PHASE_CLOSE_UP' && done < 1 ? originsOf(before.line, line) : [];
    line.forEach((marble, position) => {
      const from = origins[position] ?? position;
      // A transform sweeps outward from the centre.
      const shown = phase === 'PHASE_TRANSFORM' && position > done * line.length ?
          before.line[position] :
          marble;
      if (shown !== 0) this.put('marble', shown, from + (position - from) * done);
    });
    this.pen.globalAlpha = 1;
    for (const position of gone) {
      const shape = phase === 'PHASE_STRIKE' ? 'struck' : 'exploding';
      this.put(shape, before.line[position], position, 1 + 0.4 * Math.sin(done * Math.PI));
    }
    if (done === 1) differences.forEach((position) => this.put('differs', 0, position));
  }
}
