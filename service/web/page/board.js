
// Draws a frame. Shapes are in units of one cell, about its centre.

const colours = new Map();

function colour(name) {
  if (!colours.has(name)) {
    colours.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  }
  return colours.get(name);
}

function fill(pen, name, path) {
  pen.fillStyle = colour(name);
  pen.fill(path instanceof Path2D ? path : new Path2D(path));
}

function stroke(pen, name, width, path, lineCap = 'round') {
  Object.assign(pen, {strokeStyle: colour(name), lineWidth: width, lineCap});
  pen.stroke(path instanceof Path2D ? path : new Path2D(path));
}

function circle(radius) {
  const path = new Path2D();
  path.arc(0, 0, radius, 0, 2 * Math.PI);
  return path;
}

function digit(pen, marble, name, height) {
  const text = marble === 255 ? '+' : String(marble);
  pen.save();
  pen.scale(height / 100, height / 100);
  Object.assign(pen, {font: '700 100px system-ui, sans-serif', textAlign: 'center'});
  pen.fillStyle = colour(name);
  pen.fillText(text, 0, 36, 120);
  pen.restore();
}

/** Unless the cells are `roomy`, a shape fills its cell so that its number can be read. */
const shapes = {
  marble(pen, marble, roomy) {
    fill(pen, `marble-${marble > 3 ? 'other' : marble}`, circle(roomy ? 0.37 : 0.45));
    digit(pen, marble, 'digit', roomy ? 0.42 : 0.7);
  },
  struck(pen, marble, roomy) {
    fill(pen, 'ice', 'M0 -.48L.48 0L0 .48L-.48 0z');
    digit(pen, marble, 'card', roomy ? 0.42 : 0.62);
  },
  exploding(pen, marble, roomy) {
    const corner = (unused, i) => {
      const [radius, angle] = [i % 2 ? 0.34 : roomy ? 0.46 : 0.5, i * Math.PI / 10];
      return `${(radius * Math.sin(angle)).toFixed(3)} ${(radius * Math.cos(angle)).toFixed(3)}`;
    };
    fill(pen, 'blast', `M${Array.from({length: 20}, corner).join('L')}z`);
    digit(pen, marble, 'card', roomy ? 0.42 : 0.66);
  },
  differs(pen, marble, roomy) {
    stroke(pen, 'differs', roomy ? 0.05 : 0.12, 'M-.44 -.44h.88v.88h-.88z');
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

function drawShape(canvas, pixels, shape, marble, roomy) {
  canvas.width = canvas.height = pixels;
  const pen = canvas.getContext('2d');
  pen.setTransform(pixels, 0, 0, pixels, pixels / 2, pixels / 2);
  shapes[shape](pen, marble, roomy);
  return canvas;
}

class Board {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext('2d');
  }

  /** A cell is a whole number of the screen's pixels, so that shapes are copied unblurred. */
  resize(width) {
    this.cell = Math.max(4, Math.floor(width * devicePixelRatio / (trace.size + 0.2)));
    this.margin = Math.ceil(this.cell / 10);
    this.roomy = this.cell / devicePixelRatio >= 26;
    this.canvas.width = this.canvas.height = this.cell * trace.size + 2 * this.margin;
    this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
    this.places = trace.spiral.map((cell) => this.corner(cell));
    this.sprites = {};
    this.ground = this.drawGround();
  }

  corner(cell) {
    return [cell % trace.size, Math.floor(cell / trace.size)].map(
        (n) => this.margin + n * this.cell);
  }

  /** The walls are what is left of a block once the spiral is cut through it. */
  drawGround() {
    const ground = document.createElement('canvas');
    ground.width = ground.height = this.canvas.width;
    const pen = ground.getContext('2d');
    const centre = (trace.size ** 2 - 1) / 2;
    const track = new Path2D();
    for (const cell of [centre, ...trace.spiral]) {
      track.lineTo(...this.corner(cell).map((n) => n + this.cell / 2));
    }
    const wall = Math.max(1, Math.round(this.cell / 20));
    stroke(pen, 'wall', this.cell + wall, track, 'square');
    stroke(pen, 'floor', this.cell - wall, track, 'square');
    for (const cell of trace.spiral) pen.drawImage(this.sprite('socket'), ...this.corner(cell));
    pen.drawImage(this.sprite('shark'), ...this.corner(centre));
    return ground;
  }

  sprite(shape, marble = 0) {
    const sprites = this.sprites[shape] ??= [];
    return sprites[marble] ??=
               drawShape(document.createElement('canvas'), this.cell, shape, marble, this.roomy);
  }

  /** A position between two whole ones is that of a marble on its way. */
  put(shape, marble, position, scale = 1) {
    const from = this.places[Math.floor(position)];
    const to = this.places[Math.ceil(position)];
    const size = this.cell * scale;
    const x = Math.round(from[0] + (to[0] - from[0]) * (position % 1) - (size - this.cell) / 2);
    const y = Math.round(from[1] + (to[1] - from[1]) * (position % 1) - (size - this.cell) / 2);
    this.pen.drawImage(this.sprite(shape, marble), x, y, size, size);
  }

  drawBeam([direction, distance], done) {
    const reach = Math.min(distance, (trace.size - 1) / 2) * done * this.cell;
    const angle = [-0.5, 0.5, 1, 0][direction - 1] * Math.PI;
    this.pen.save();
    this.pen.translate(this.canvas.width / 2, this.canvas.width / 2);
    this.pen.rotate(angle);
    Object.assign(this.pen, {globalAlpha: 0.28, fillStyle: colour('ice')});
    this.pen.fillRect(this.cell / 2, -this.cell / 2, reach, this.cell);
    this.pen.restore();
  }

  /** `done`, from 0 to 1, is how far the change from `before` has come. `other` may be absent. */
  draw(frame, before, done, other) {
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.pen.drawImage(this.ground, 0, 0);
    if (frame.phase === STRIKE) this.drawBeam(trace.spells[frame.spell - 1], done);
    // Among thousands of marbles, the few that go would not be seen.
    this.pen.globalAlpha = !this.roomy && frame.removed.size > 0 ? 1 - 0.55 * done : 1;
    const grows = frame.phase === TRANSFORM && done < 1;
    frame.line.forEach((marble, position) => {
      const from = frame.from[position] ?? position;
      // A transform sweeps outward from the centre.
      const shown = grows && position > done * frame.line.length ? before.line[position] : marble;
      if (shown !== 0) this.put('marble', shown, from + (position - from) * done);
    });
    this.pen.globalAlpha = 1;
    for (const position of frame.removed) {
      const shape = frame.phase === STRIKE ? 'struck' : 'exploding';
      this.put(shape, before.line[position], position, 1 + 0.4 * Math.sin(done * Math.PI));
    }
    if (other === undefined || done < 1) return;
    frame.line.forEach((marble, position) => {
      if (marble !== other.line[position]) this.put('differs', 0, position);
    });
  }
}
