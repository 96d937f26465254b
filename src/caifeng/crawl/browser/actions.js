// Runs in the page: one action by name, with its argument.
([name, argument]) => {
  const words = (element) => (element.textContent || element.value || "").replace(/\s+/g, "").toLowerCase();
  const isShown = (element) => element.getClientRects().length > 0 && getComputedStyle(element).visibility !== "hidden";
  const names = (element) => `${element.getAttribute("class") || ""} ${element.id}`;
  const within = (element, pattern, levels) =>
    Boolean(element) && levels >= 0 && (pattern.test(names(element)) || within(element.parentElement, pattern, levels - 1));
  const isOff = (element) => element.closest("[disabled], [aria-disabled=true]") || within(element, /disabled/i, 1);
  const shown = () => [...document.querySelectorAll("body *:not(script, style)")].filter(isShown);
  // The innermost element, so that the click bubbles to whichever one listens.
  const innermost = (elements) => elements.filter((one) => !elements.some((other) => other !== one && one.contains(other)));

  const control = (labels) => {
    const all = shown().filter((element) => element.childElementCount < 4 && !within(element, /swiper|carousel|slick|banner|calendar/i, 3));
    const inPager = (element) => within(element, /pag(e|ing|ination)|fenye/i, 3);
    const says = (element, label) =>
      label.length > 1
        ? [words(element), element.title, element.ariaLabel].some((text) => (text || "").replace(/[\s>»›→.…]/g, "").toLowerCase() === label)
        : words(element) === label && inPager(element);
    // "查看更多" beside a heading leads to another page; only one that has no address loads rows here.
    const staysHere = (element) => !/更多|more/.test(words(element)) || !element.closest("a[href]:not([href='#'], [href^='javascript'])");
    for (const label of labels) {
      const found = innermost(all.filter((element) => says(element, label) && staysHere(element)));
      if (found.length) return found.at(-1);
    }
    const named = all.filter((element) => /(^|[\s_-])next|load-?more/i.test(names(element)) && inPager(element)).at(-1);
    const current = all.find((element) => /^\d+$/.test(words(element)) && inPager(element) && within(element, /active|current|\b(on|cur)\b/i, 1));
    const following = current && all.filter((element) => inPager(element) && words(element) === String(Number(words(current)) + 1));
    return named?.querySelector("a, button") || named || (following && innermost(following)[0]);
  };

  const actions = {
    size: () => (document.readyState === "loading" ? null : `${location.href} ${document.documentElement.innerHTML.length}`),
    more: (labels) => {
      const found = control(labels);
      if (found && !isOff(found)) {
        found.click();
        return true;
      }
      for (const element of [document.scrollingElement, ...shown()]) {
        if (element.scrollHeight > element.clientHeight) element.scrollTop = element.scrollHeight;
      }
      window.dispatchEvent(new Event("scroll"));
      return false;
    },
    click: (text) => {
      const wanted = text.replace(/\s+/g, "").toLowerCase();
      const holding = innermost(shown().filter((element) => words(element).includes(wanted.slice(0, 12))));
      const found = holding.find((element) => words(element) === wanted) || holding.find((element) => words(element).includes(wanted)) || holding[0];
      found?.click();
      return Boolean(found);
    },
    menu: () => {
      const isItem = (element) =>
        !element.closest("a[href]:not([href='#'], [href^='javascript']), form") &&
        (element.closest("nav, [role=menuitem]") || within(element, /nav|menu/i, 3)) &&
        /^.{2,20}$/.test(words(element));
      return innermost(shown().filter(isItem)).map((element) => element.textContent.trim());
    },
  };
  return actions[name](argument);
}
