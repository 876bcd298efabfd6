// The replay of one case: its controls, and the place in it that the address keeps.

import {currentPlace, rememberPlace} from './address.js';
import {colour, penOf, spriteOf} from './board.js';
import {BoardPanel, ZOOMED_CELL} from './board_panel.js';
import {create, h, render} from './dom.js';
import {listing, mistakeNote, sourceAt} from './parts.js';
import {differenceText, leadOf, momentText} from './replay_words.js';
import {browserStorage} from './storage.js';
import {switchTheme} from './theme.js';
import {Trace} from './trace.js';
import {rulesText, say} from './words.js';

const STEP_MILLISECONDS = 700;
const SPEEDS = [1, 3, 10, 0.5];

class Player {
  /**
   * @param {Trace} trace
   * @param {ReplayOptions} options
   */
  constructor(trace, options) {
    this.options = options;
    const {step = '', zoom} = options.isLater ? {} : currentPlace();
    this.trace = trace;
    this.at =
        Math.min(trace.last, /^\d+$/.test(step) ? Number(step) : trace.reply.firstDifference ?? 0);
    this.zoomed = zoom !== undefined;
    /** @type {number[]|false} The cell in the middle of a zoomed board. */
    this.place = false;
    this.playing = false;
    this.speed = SPEEDS.find((speed) => speed === browserStorage.get('speed')) ?? SPEEDS[0];
    this.arrived = -Infinity;  // When the step began, if it is animated.
    this.pending = 0;
    /** @type {number[]} */
    this.differences = [];

    this.panels = trace.steps[0].map((frame, side) => new BoardPanel(trace, side));
    this.panels.forEach(({frame}, side) => frame.onscroll = () => {
      this.panels[1 - side]?.frame.scrollTo(frame.scrollLeft, frame.scrollTop);
      if (side === 0) this.place = this.zoomed && this.panels[0].middle();
    });
    // A click on a board leaves the arrow keys to the steps.
    for (const {frame} of this.panels)
      frame.onclick = () => this.element.focus({preventScroll: true});
    this.marks = create('canvas', {class: 'marks', 'aria-hidden': 'true'});
    this.scrub = create(
        'input',
        {id: 'scrub', type: 'range', min: 0, max: trace.last, 'aria-label': say('Step', '단계')});
    this.scrub.oninput = () => this.go(Number(this.scrub.value));
    this.spell = create('input', {id: 'spell', type: 'number', min: 0, max: trace.spells.length});
    this.spell.oninput = (event) => this.takeSpell(/** @type {InputEvent} */ (event).data);
    this.spell.onfocus = () => this.spell.select();
    this.spell.onkeyup = ({key}) => key === 'Enter' && this.spell.select();
    this.position = create('span', {id: 'position'});
    this.difference = create('p', {class: 'difference quiet'});
    this.code = create('div', {});
    this.legend = create('ul', {class: 'legend'});
    this.texts = create('div', {class: 'cells'});
    this.details = create(
        'details', {ontoggle: () => this.showWords()},
        h('summary', {},
          say('The cells at this step, to compare with a program’s debug output',
              '이 단계의 칸 값 (디버그 출력과 비교하는 용도)')),
        this.texts);
    this.buttons = this.makeButtons();
    this.element = this.assemble();
  }

  makeButtons() {
    /**
     * @type {(id: string, label: string, onclick: () => void, content?: Content) => HTMLElement}
     */
    const button = (id, label, onclick, content = label) =>
        create('button', {id, type: 'button', title: label, 'aria-label': label, onclick}, content);
    /** @param {string[]} paths */
    const icon = (...paths) => h('svg', {viewBox: '0 0 20 20'}, paths.map((d) => h('path', {d})));
    return {
      previousSpell: button(
          'previous-spell', say('Previous spell', '이전 마법'), () => this.goBySpell(-1),
          icon('M10 4v12L2 10zM18 4v12l-8-6z')),
      previous: button(
          'previous', say('Previous step', '이전 단계'), () => this.go(this.at - 1),
          icon('M4 4h2v12H4zM16 4v12l-9-6z')),
      play: button(
          'play', say('Play', '재생'), () => this.playOrPause(),
          icon('M6 3v14l11-7z', 'M5 4h4v12H5zM11 4h4v12h-4z')),
      next: button(
          'next', say('Next step', '다음 단계'), () => this.go(this.at + 1),
          icon('M14 4h2v12h-2zM4 4v12l9-6z')),
      nextSpell: button(
          'next-spell', say('Next spell', '다음 마법'), () => this.goBySpell(1),
          icon('M2 4v12l8-6zM10 4v12l8-6z')),
      difference: button(
          'first-difference', say('First difference', '처음 달라지는 곳'),
          () => this.goToDifference()),
      explosion:
          button('explosion', say('Next explosion', '다음 폭발'), () => this.goToExplosion()),
      zoom: button('zoom', say('Zoom', '확대'), () => this.switchZoom()),
      speed: button('speed', say('Speed', '속도'), () => this.switchSpeed(), `${this.speed}×`),
    };
  }

  assemble() {
    const {previousSpell, previous, play, next, nextSpell, difference, explosion, zoom, speed} =
        this.buttons;
    const differs = this.trace.reply.firstDifference !== undefined;
    const keys = [
      ['Space', say('play', '재생')],
      ['← →', say('step', '단계 이동')],
      ['Shift ← →', say('spell', '마법 이동')],
      ['Home End', say('first and last', '처음과 끝')],
      differs && ['D', say('first difference', '처음 달라지는 곳')],
      ['E', say('next explosion', '다음 폭발')],
      ['Z', say('zoom a large board', '큰 격자 확대')],
      ['T', say('theme', '테마')],
      ['Enter', say('press a button', '버튼 누르기')],
    ];
    const spells = this.trace.spells.length;
    return create(
        'div',
        {class: 'player', tabindex: 0, role: 'group', 'aria-label': say('Replay', '리플레이')},
        h('div', {class: 'panels'}, this.panels.map(({element}) => element),
          this.options.code && this.code),
        this.difference, h('div', {class: 'timeline'}, this.marks, this.scrub),
        h('div', {class: 'controls'},
          h('div', {class: 'row where'},
            h('label', {}, say('Spell', '마법'), this.spell,
              say(`of ${spells}`, `(전체 ${spells}개)`)),
            this.position, speed),
          h('div', {class: 'row transport'}, previousSpell, previous, play, next, nextSpell),
          h('div', {class: 'row tools'}, differs && difference, explosion, zoom)),
        this.legend,
        h('ul', {class: 'keys'},
          keys.map((key) => key && h('li', {}, h('kbd', {}, key[0]), ' ', key[1]))),
        this.details);
  }

  showWords() {
    const {trace, at} = this;
    const {spell, step} = trace.momentOf(at);
    this.panels.forEach((panel) => panel.show(at, this.playing));
    this.differences = trace.differences(at);
    this.difference.textContent = differenceText(trace, at, this.differences);
    const {code} = this.options;
    render(
        this.code, code && sourceAt({...code, line: trace.steps[at][1]?.sourceLine ?? code.line}));
    this.scrub.value = String(at);
    this.scrub.setAttribute('aria-valuetext', momentText(trace, at));
    if (this.spell.valueAsNumber !== spell) this.spell.value = String(spell);
    this.position.textContent = spell === 0 ? '' : say(`step ${step}`, `${step}단계`);
    this.buttons.play.setAttribute('aria-pressed', String(this.playing));
    this.buttons.explosion.setAttribute('aria-disabled', String(this.nextExplosion() < 0));
    render(
        this.texts,
        this.details.open && this.panels.map(({side}) => h('pre', {}, trace.boardText(at, side))));
  }

  paint(settled = false) {
    cancelAnimationFrame(this.pending);
    const age = (performance.now() - this.arrived) * this.speed / STEP_MILLISECONDS;
    if (this.playing && age >= 1) return this.go(this.at + 1, true);
    const part =
        matchMedia('(prefers-reduced-motion: reduce)').matches ? 1 : Math.min(1, age / 0.6);
    if (!settled) this.panels.forEach((panel) => panel.draw(1 - (1 - part) ** 2, this.differences));
    if (this.element.isConnected && (this.playing || part < 1))
      this.pending = requestAnimationFrame(() => this.paint(part === 1));
  }

  /** @param {number} to */
  go(to, keepPlaying = false) {
    const target = Math.max(0, Math.min(this.trace.last, to));
    this.arrived = target === this.at + 1 || keepPlaying ? performance.now() : -Infinity;
    this.at = target;
    this.playing = keepPlaying && target < this.trace.last;
    if (keepPlaying && !this.playing) this.remember();
    this.showWords();
    this.paint();
  }

  /**
   * Browsers limit how often an address may change, so this waits for a key or button to come up.
   */
  remember() {
    if (!this.options.isLater) rememberPlace({step: this.at, zoom: this.zoomed ? 1 : undefined});
  }

  playOrPause() {
    this.go(this.playing ? this.at : this.at < this.trace.last ? this.at + 1 : 0, !this.playing);
  }

  /**
   * A digit that would make the number too large starts another.
   * @param {string|null} typed
   */
  takeSpell(typed) {
    if (typed && this.spell.valueAsNumber > this.trace.spells.length) this.spell.value = typed;
    if (this.spell.value) this.goToSpell(Math.round(this.spell.valueAsNumber));
  }

  /** @param {number} spell */
  goToSpell(spell) {
    this.go(this.trace.spellStarts[Math.max(0, spell)] ?? this.trace.spellStarts.at(-1) ?? 0);
  }

  /** @param {number} way */
  goBySpell(way) {
    const {spell, step} = this.trace.momentOf(this.at);
    if (way > 0 && spell === this.trace.spells.length) return this.go(this.trace.last);
    this.goToSpell(way < 0 && step > 1 ? spell : spell + way);
  }

  nextExplosion() {
    return this.trace.steps.findIndex((frames, at) => at > this.at && this.trace.explodes(at));
  }

  goToExplosion() {
    this.go(Math.max(this.at, this.nextExplosion()));
    this.lookAtChange();
  }

  goToDifference() {
    this.go(this.trace.reply.firstDifference ?? this.at);
    this.lookAtChange();
  }

  /** Scrolls a zoomed board to the first cell that differs, or else that this step has emptied. */
  lookAtChange() {
    const position = this.differences[0] ?? this.panels[0].scenes[0].gone[0] ?? 0;
    this.panels.forEach((panel) => panel.scrollTo(this.trace.rowAndColumn(position)));
  }

  switchZoom() {
    [this.zoomed, this.place] = [!this.zoomed, false];
    this.layOut();
  }

  switchSpeed() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    browserStorage.set('speed', this.speed);
    this.buttons.speed.textContent = `${this.speed}×`;
  }

  /** The boards take what the window leaves beside their words and the controls. */
  layOut() {
    const [ABOVE, BELOW, LEAST] = [130, 140, 280];
    this.showWords();
    const {size} = this.trace;
    const [first] = this.panels;
    const {place} = this;
    const above = this.options.ownsKeys ?
        Math.min(first.frame.getBoundingClientRect().top + scrollY, 3 * ABOVE) :
        ABOVE;
    const width = Math.min(
        first.element.clientWidth, Math.max(innerHeight - above - BELOW, LEAST), 72 * size);
    if (width === 0) return;
    const isLarge = width < ZOOMED_CELL * size;
    this.zoomed &&= isLarge;
    this.buttons.zoom.hidden = !isLarge;
    this.buttons.zoom.setAttribute('aria-pressed', String(this.zoomed));
    this.panels.forEach((panel) => panel.resize(width, this.zoomed));
    this.drawMarks();
    this.drawLegend();
    this.paint();
    if (place) this.panels.forEach((panel) => panel.scrollTo(place));
    if (!place) this.lookAtChange();
  }

  /** Above the slider, a bar for each explosion, and a line at the first difference. */
  drawMarks() {
    const {marks, trace} = this;
    const [width, height] = [marks.clientWidth, marks.clientHeight];
    [marks.width, marks.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = penOf(marks);
    pen.scale(devicePixelRatio, devicePixelRatio);
    /** @type {(steps: number[], name: string, share: (at: number) => number) => void} */
    const bars = (steps, name, share) => {
      pen.fillStyle = colour(name);
      for (const at of steps)
        pen.fillRect(at / Math.max(1, trace.last) * (width - 2), height, 2, -height * share(at));
    };
    const explosions = [...trace.steps.keys()].filter((at) => trace.explodes(at));
    const most = explosions.reduce((gain, at) => Math.max(gain, trace.gain(at, 0)), 1);
    bars(trace.spellStarts.slice(1), 'wall', () => 0.2);
    bars(explosions, 'blast', (at) => 0.35 + 0.55 * trace.gain(at, 0) / most);
    if (trace.reply.firstDifference !== undefined)
      bars([trace.reply.firstDifference], 'differs', () => 1);
  }

  drawLegend() {
    const entries = [
      ['shark', say('shark', '상어')],
      ['marble', say('marble', '구슬')],
      ['struck', say('struck', '파괴')],
      ['exploding', say('exploding', '폭발')],
      ['differs', say('differs', '다른 칸')],
    ].slice(0, 3 + this.panels.length);
    render(
        this.legend,
        entries.map(([shape, words], i) => h('li', {}, spriteOf(48, shape, i, false), words)));
  }

  /**
   * The keys mean the same whichever control has the focus, except that the spell's box and a
   * zoomed board have their own use for those that move. Enter presses a button.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    const action = {
      ArrowLeft: () => event.shiftKey ? this.goBySpell(-1) : this.go(this.at - 1),
      ArrowRight: () => event.shiftKey ? this.goBySpell(1) : this.go(this.at + 1),
      Home: () => this.go(0),
      End: () => this.go(this.trace.last),
      Space: () => this.playOrPause(),
      KeyD: () => this.goToDifference(),
      KeyE: () => this.goToExplosion(),
      KeyT: switchTheme,
      KeyZ: () => this.switchZoom(),
    }[event.code];
    const isTaken = /^(Arrow|Home|End)/.test(event.code) && event.target instanceof Element &&
        event.target.matches('#spell, .zoomed');
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.type === 'keydown') return action();
    this.remember();
  }
}

/**
 * @type {WeakMap<ExplainResponse, HTMLElement>} So that each plays on while its view is redrawn.
 */
const replays = new WeakMap();

/**
 * @param {View} view
 * @param {ExplainResponse} reply It has all the steps.
 * @param {ReplayOptions} options
 */
export function replayOf({signal}, reply, options) {
  if (replays.has(reply)) return replays.get(reply);
  const {forStudent = false, withMistake, ownsKeys, notes} = options;
  const trace = new Trace(reply);
  const player = new Player(trace, options);
  const {mistake, attempted, result, recorded} = reply;
  const failed = attempted && result.verdict !== 'VERDICT_ACCEPTED';
  const note = mistake ?
      say('The second board is a model: it plays this mistake, and is not a recording of a program.',
          '두 번째 격자는 이 실수를 흉내 낸 모형이며, 프로그램의 실제 실행 기록이 아닙니다.') :
      recorded ?
      say('The second board is what the program really held, up to its first difference.',
          '두 번째 격자는 처음 달라지는 곳까지 프로그램이 실제로 가지고 있던 값입니다.') :
      failed && !options.code &&
          say('Only the right play is shown. Have the program print its board after each step, and find the first that differs.',
              '올바른 진행만 보여 줍니다. 프로그램이 단계마다 격자를 출력하게 해서 처음 달라지는 곳을 찾아보세요.');
  const element = create(
      'div', {class: 'replay'}, h('p', {class: 'lead'}, leadOf(trace, forStudent)),
      withMistake && mistake && mistakeNote(mistake), notes, player.element,
      note && h('p', {class: 'quiet'}, note), h('p', {class: 'quiet'}, rulesText(reply.rules)),
      listing(say('Input', '입력'), reply.input, {copy: true}));

  const keyTarget = ownsKeys ? document.documentElement : element;
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) {
    keyTarget.addEventListener(
        type, (event) => element.isConnected && player.onKey(event), {signal});
  }
  for (const type of ['click', 'change', 'keyup'])
    player.element.addEventListener(type, () => player.remember());
  let laidOutAt = 0;
  const layOut = () => element.isConnected && player.layOut();
  const sizes = new ResizeObserver(() => {
    if (laidOutAt !== (laidOutAt = element.clientWidth)) layOut();
  });
  sizes.observe(element);
  addEventListener('themechange', layOut, {signal});
  signal.addEventListener('abort', () => {
    sizes.disconnect();
    cancelAnimationFrame(player.pending);
  });
  replays.set(reply, element);
  return element;
}
