
// The page's controls, and the words that go with each frame.

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const lastStep = steps.length - 1;
const calm = matchMedia('(prefers-reduced-motion: reduce)');
const dark = matchMedia('(prefers-color-scheme: dark)');
const STEP_MILLISECONDS = 700;

const panels = sides.map((side, i) => {
  const element = byId('side').content.firstElementChild.cloneNode(true);
  byId('sides').append(element);
  const find = (selector) => element.querySelector(selector);
  const text = byId('texts').appendChild(document.createElement('pre'));
  return {side, find, text, board: new Board(find('canvas')), label: ['Right', 'Wrong'][i]};
});

let step = trace.parting ?? 0;
let arrived = -Infinity;  // When the step began, if it is animated.
let playing = false;
let zoomed = false;
let pending = 0;

const editAt = (at, side = 0) => sides[side].edits[steps[at][side]];
const moved = (at, side) => at === 0 || steps[at][side] !== steps[at - 1][side];
const explodes = (at) => sides.some((side, i) => moved(at, i) && editAt(at, i)[1] === EXPLOSION);

function caption(frame, waits) {
  if (frame.crashed) return 'The program crashes here';
  if (waits) return 'Nothing more explodes';
  if (frame.spell === 0) return 'The board at the start';
  const marbles = counted(frame.removed.size, 'marble');
  const [direction, distance] = trace.spells[frame.spell - 1];
  return [
    `Strike ${['up', 'down', 'left', 'right'][direction - 1]} ${distance}: ${marbles} hit`,
    'The line closes up',
    `Explosion ${frame.wave}: ${marbles}`,
    'Transform: each run becomes a pair',
  ][frame.phase];
}

function showWords() {
  panels.forEach(({side, find, text, label}, i) => {
    const frame = side.frame(steps[step][i]);
    const spell = `Spell ${frame.spell} of ${trace.spells.length}`;
    const extra = frame.beyond > 0 ? `, ${frame.beyond} kept off the board` : '';
    const words = caption(frame, !moved(step, i)) + extra;
    find('h2').textContent = trace.mistake ? `${label} \u00b7 ${spell}` : spell;
    find('.caption').textContent = words;
    find('.caption').setAttribute('aria-live', playing ? 'off' : 'polite');
    find('.score').textContent = frame.crashed ? '\u2013' : frame.score;
    find('.gain').textContent = frame.gain > 0 && moved(step, i) ? `+${frame.gain}` : '';
    find('canvas').setAttribute('aria-label', `${spell}. ${words}`);
    if (byId('as-text').open) text.textContent = boardText(frame.line);
  });
  byId('scrub').value = step;
  byId('position').textContent = `Step ${step} of ${lastStep}`;
  byId('play').setAttribute('aria-pressed', playing);
  byId('explosion').disabled = nextExplosion() < 0;
}

function paint(settled = false) {
  cancelAnimationFrame(pending);
  const age = (performance.now() - arrived) * byId('speed').value / STEP_MILLISECONDS;
  if (playing && age >= 1) return go(step + 1, true);
  const part = calm.matches ? 1 : Math.min(1, age / 0.6);
  const frames = sides.map((side, i) => side.frame(steps[step][i]));
  panels.forEach(({side, board}, i) => {
    if (settled) return;
    const before = side.frame(Math.max(0, steps[step][i] - 1));
    board.draw(frames[i], before, moved(step, i) ? 1 - (1 - part) ** 2 : 1, frames[1 - i]);
  });
  if (playing || part < 1) pending = requestAnimationFrame(() => paint(part === 1));
}

function go(to, keepPlaying = false) {
  const target = Math.max(0, Math.min(lastStep, to));
  arrived = target === step + 1 ? performance.now() : -Infinity;
  step = target;
  playing = keepPlaying && step < lastStep;
  showWords();
  paint();
}

const nextExplosion = () => steps.findIndex((unused, at) => at > step && explodes(at));
const startsSpell = (at) => moved(at, 0) && editAt(at)[1] === STRIKE;

function goBySpell(way) {
  let at = step + way;
  while (at > 0 && at < lastStep && !startsSpell(at)) at += way;
  go(at);
}

/** Above the slider, a bar for each explosion, and a line where the two sides part. */
function drawMarks() {
  const canvas = byId('marks');
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const bar = (at, name, share) => {
    pen.fillStyle = colour(name);
    pen.fillRect(at / Math.max(1, lastStep) * (width - 2), height * (1 - share), 2, height * share);
  };
  const gains = steps.map((unused, at) => at > 0 ? editAt(at)[3] - editAt(at - 1)[3] : 0);
  const most = gains.reduce((a, b) => Math.max(a, b), 1);
  steps.forEach((unused, at) => {
    if (explodes(at)) bar(at, 'blast', 0.35 + 0.55 * gains[at] / most);
    if (startsSpell(at)) bar(at, 'wall', 0.2);
  });
  if ('parting' in trace) bar(trace.parting, 'differs', 1);
}

function drawLegend() {
  const entries = [
    ['shark', 0, 'shark'], ['marble', 1, 'marble'], ['struck', 2, 'struck'],
    ['exploding', 3, 'exploding'], ...trace.mistake ? [['differs', 0, 'differs']] : []
  ];
  byId('legend').replaceChildren(...entries.map(([shape, marble, words]) => {
    const item = document.createElement('li');
    item.append(drawShape(document.createElement('canvas'), 48, shape, marble, false), words);
    return item;
  }));
}

/** The boards take the height that the rest leaves, if their numbers can then be read. */
function layOut() {
  drawLegend();
  showWords();
  const frame = panels[0].find('.frame');
  const others = document.querySelector('summary').getBoundingClientRect().bottom + scrollY -
      frame.offsetHeight + 18;
  const stacked = getComputedStyle(byId('sides')).flexDirection === 'column';
  const height = stacked ? Infinity : Math.max(innerHeight - others, 11 * trace.size, 240);
  const fitted = Math.min(frame.offsetWidth, height, 110 * trace.size);
  for (const {board, find} of panels) {
    find('.frame').style.maxHeight = zoomed ? `${fitted}px` : '';
    board.resize(zoomed ? Math.max(fitted, 30 * trace.size) : fitted);
    const spare = (size) => (board.canvas.offsetWidth - size) / 2;
    find('.frame').scrollTo(spare(frame.clientWidth), spare(frame.clientHeight));
  }
  drawMarks();
  paint();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  colours.clear();
  layOut();
}

const actions = {
  'previous': () => go(step - 1),
  'next': () => go(step + 1),
  'previous-spell': () => goBySpell(-1),
  'next-spell': () => goBySpell(1),
  'play': () => playing ? go(step) : go(step < lastStep ? step + 1 : 0, true),
  'explosion': () => go(Math.max(step, nextExplosion())),
  'parting': () => go(trace.parting ?? step),
  'theme': () => setTheme(document.documentElement.dataset.theme !== 'dark'),
  'zoom': () => {
    byId('zoom').setAttribute('aria-pressed', zoomed = !zoomed);
    layOut();
  },
};

function onKey(event) {
  const action = {
    'ArrowLeft': actions[event.shiftKey ? 'previous-spell' : 'previous'],
    'ArrowRight': actions[event.shiftKey ? 'next-spell' : 'next'],
    'Home': () => go(0),
    'End': () => go(lastStep),
    'Space': event.target.matches('button, summary') ? undefined : actions.play,
    'KeyE': actions.explosion,
    'KeyD': actions.parting,
    'KeyT': actions.theme,
    'KeyZ': actions.zoom,
  }[event.code];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches('select')) {
    return;
  }
  event.preventDefault();
  action();
}

document.title = `${trace.name} \u00b7 Blizzard replay`;
byId('name').textContent = trace.name;
byId('facts').textContent =
    `${trace.rules} \u00b7 N = ${trace.size}, M = ${trace.spells.length} \u00b7 ${trace.outcome}`;
byId('warnings').textContent = trace.warnings.map((text) => `Warning: ${text}.`).join('\n');
byId('warnings').hidden = trace.warnings.length === 0;
byId('zoom').hidden = trace.size < 21;
byId('scrub').max = lastStep;
if (trace.mistake) {
  byId('mistake').hidden = false;
  byId('sides').className = 'compared';
  byId('mistake-name').textContent = trace.mistake.name;
  byId('advice').textContent = trace.mistake.advice;
  byId('parting').hidden = !('parting' in trace);
}
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
panels.forEach(({find}, i) => find('.frame').onscroll = ({target}) => {
  panels[1 - i]?.find('.frame').scrollTo(target.scrollLeft, target.scrollTop);
});
byId('scrub').oninput = ({target}) => go(Number(target.value));
byId('as-text').ontoggle = showWords;
document.onkeydown = onKey;
window.onresize = layOut;
dark.onchange = () => setTheme(dark.matches);
setTheme(dark.matches);
