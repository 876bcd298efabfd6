// What the browser keeps for the pages. It may be full, or switched off.

/** @param {'localStorage'|'sessionStorage'} kind */
const storageOf = (kind) => ({
  /**
   * @param {string} key
   * @return {any}
   */
  get(key) {
    try {
      return JSON.parse(window[kind][`blizzard ${key}`]);
    } catch {
      return undefined;
    }
  },

  /**
   * Returns whether it has been done.
   * @param {string} key
   * @param {unknown} value Undefined removes it.
   */
  set(key, value) {
    try {
      if (value === undefined) window[kind].removeItem(`blizzard ${key}`);
      if (value !== undefined) window[kind].setItem(`blizzard ${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
});

export const browserStorage = storageOf('localStorage');
export const tabStorage = storageOf('sessionStorage');
