// A view's address is the part after "#", such as "batch=week-3&verdict=VERDICT_WRONG_ANSWER".
// Browsers send that part to no server, so a student's token may be in it.

export const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Place} place */
export function addressOf(place) {
  const set = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(set.map(([name, value]) => [name, String(value)]))}`;
}

/** @param {Place} changes */
export const addressWith = (changes) => addressOf({...currentPlace(), ...changes});

/**
 * Notes a change that the view has made to itself, so that a reload comes back to it.
 * @param {Place} changes
 */
export function rememberPlace(changes) {
  const address = addressWith(changes);
  if (address !== (location.hash || '#')) history.replaceState(history.state, '', address);
}

/** Some mail programs turn a link's "#" into "%23", and its "=" and "&" likewise. */
export function mendAddress() {
  const [, folder, rest] = location.pathname.match(/^(.*\/)%23(.*)$/) ?? [];
  if (folder && location.protocol !== 'file:')
    history.replaceState(
        null, '', `${location.origin}${folder}#${rest.replace(/%3D|%26/gi, decodeURIComponent)}`);
}
