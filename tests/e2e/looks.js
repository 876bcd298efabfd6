// Run in a page, it lists what is wrong with how the page looks.

window.faultsOfLooks = () => {
  const faults = [];
  const describe = (element) =>
      `<${element.localName}#${element.id}> ${element.textContent.slice(0, 30)}`;
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3).reduce((sum, value, i) => {
    const share = value / 255;
    return sum +
        [0.2126, 0.7152, 0.0722][i] *
        (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  }, 0.05);
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
  };

  const {scrollWidth, clientWidth} = document.documentElement;
  if (scrollWidth > clientWidth)
    faults.push(`the page is ${scrollWidth} px wide in ${clientWidth}`);
  for (const element of document.querySelectorAll('body :not(script, noscript, option, path)')) {
    if (!element.checkVisibility({contentVisibilityAuto: true})) continue;
    if ([...element.childNodes].some(
            (node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
      const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
      if (Math.max(ratio, 1 / ratio) < 4.5)
        faults.push(`too little contrast: ${describe(element)}`);
      if (!element.closest('pre') && /undefined|NaN|\[object/.test(element.textContent))
        faults.push(`a slip in ${describe(element)}`);
    }
    if (element.matches('a, button, input, select, summary, textarea')) {
      const {width, height} = element.getBoundingClientRect();
      if (Math.min(width, height) < 39.5)
        faults.push(`${width} by ${height} px to touch: ${describe(element)}`);
      if (!element.textContent.trim() && !element.ariaLabel && !element.labels?.length)
        faults.push(`no label: ${describe(element)}`);
    }
  }
  return faults;
};
