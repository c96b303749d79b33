// The page as HTML, with shadow roots in place, and with inline styles that say what the browser made of all its CSS.
// Only what the recognisers read is written, and only where it is not the default.
(maxLength) => {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const LEFT_OUT = 'style, noscript, template, base, link:is([rel~="stylesheet" i], [as="style"])';
  // Their recognisers read the inline styles that the page itself wrote.
  const AS_WRITTEN = "head, svg, math, .katex, mjx-container, .MathJax, .MathJax_CHTML";
  const INLINE = /^(span|a|code|b|i|em|strong|label|small)$/;
  const TABULAR = /^(table|caption|colgroup|col|thead|tbody|tfoot|tr|td|th)$/;
  const STATE = new RegExp(
    /:(hover|focus(-within|-visible)?|checked|target)|\.(is-)?(active|open|expanded|selected|current)/.source +
      /|\[(open|aria-(expanded|selected)="true"|data-state="(open|active)")\]/.source,
  );
  const STATES = new RegExp(`(${STATE.source})(?![\\w-])`, "g");
  const CLEAR = "rgba(0, 0, 0, 0)";
  const FAR = 999;

  // What a rule would show once the reader points at, checks or opens something.
  const openable = new Set();
  function findOpenable(root) {
    const read = (holder) => {
      let rules = [];
      try {
        rules = holder.cssRules ?? holder.styleSheet?.cssRules ?? [];
      } catch {} // Another origin's stylesheet cannot be read.
      for (const rule of rules) {
        if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
        if (rule.selectorText && reveals(rule.style)) rule.selectorText.split(/,(?![^(]*\))/).forEach(note);
        read(rule);
      }
    };
    const note = (selector) => {
      const resting = selector.replace(STATES, ":is(*)");
      // With nothing but a state, as in `.active` or `.page .active`, it says nothing of which elements may take it.
      if (resting === selector || /(^|[^\s>+~]\s+)(:is\(\*\))+$/.test(resting.trim())) return;
      try {
        root.querySelectorAll(resting).forEach((element) => openable.add(element));
      } catch {}
    };
    [...root.styleSheets, ...root.adoptedStyleSheets].forEach(read);
  }

  const reveals = (style) =>
    (style.display && style.display !== "none") ||
    style.visibility === "visible" ||
    style.opacity === "1" ||
    [style.maxHeight, style.height].some((size) => size && parseFloat(size) !== 0);

  function concealment(element, style, outer) {
    const found = {};
    if (style.display === "none") found.display = "none";
    if (style.contentVisibility === "hidden" && !element.hidden) found["content-visibility"] = "hidden";
    if (style.visibility !== "visible" && outer.visibility === "visible") found.visibility = "hidden";
    if (style.opacity <= 0.02 || style.filter.includes("opacity(0)")) found.opacity = 0;
    if (style.clip !== "auto") found.clip = style.clip;
    if (/^(inset|circle)/.test(style.clipPath)) found["clip-path"] = style.clipPath;
    if (style.scale === "0" || /^matrix\((0, 0,|.*, 0, 0, [^,]*, [^,]*\))/.test(style.transform)) found.scale = 0;
    if (parseFloat(style.textIndent) <= -FAR && style.textIndent !== outer.textIndent) found["text-indent"] = "-9999px";
    if (/hidden|clip/.test(style.overflow) && element.checkVisibility()) {
      const { offsetHeight: height, offsetWidth: width } = element;
      if ((height <= 1 || width === 0) && !letsOut(element, style))
        Object.assign(found, { overflow: "hidden", height: `${width && height}px` });
    }
    const offsets = [style.left, style.top, style.marginLeft, style.marginTop].map(parseFloat);
    const moved = offsets.some((offset) => offset <= -FAR) || offsets[0] >= 5 * FAR || /-\d{4}/.test(style.transform);
    if (moved && isOffPage(element)) found["margin-left"] = "-9999px";
    if (!Object.keys(found).length) return found;
    if (openable.has(element) && style.position !== "fixed") return {};
    // These tell a panel that slides or fades in from text that is hidden for good.
    if (/[1-9]/.test(style.transitionDuration)) found.transition = style.transitionProperty;
    if (style.animationName !== "none") found["animation-name"] = "a";
    if (style.transform !== "none") found["will-change"] = "transform";
    return found;
  }

  // A box of no size does not clip what is placed by something outside it, as an app's whole layout may be.
  const letsOut = (element, style) =>
    [...element.querySelectorAll("*")].some((inner) => {
      const { position } = getComputedStyle(inner);
      const outside = position === "absolute" && style.position === "static" && !element.contains(inner.offsetParent);
      return (position === "fixed" || outside) && inner.offsetHeight > 1;
    });

  function isOffPage(element) {
    const box = element.getBoundingClientRect();
    // A slider's track is moved too, but part of it stays in sight.
    return box.right + scrollX < 0 || box.bottom + scrollY < 0 || box.left >= 5 * FAR;
  }

  function layout(element, style, outer) {
    const found = {};
    const { display, position } = style;
    const placed = position === "absolute" || position === "fixed";
    // The browser calls every flex item and float a block, though it starts no line.
    const madeBlock = placed || style.float !== "none" || /flex|grid/.test(outer.display);
    if (/flex|grid|contents|inline-block/.test(display) || (/^table/.test(display) && !TABULAR.test(element.localName)))
      found.display = display;
    else if (display === "block" && INLINE.test(element.localName) && !madeBlock) found.display = display;
    else if (display !== "none" && element.hidden === true) found.display = display;
    if (/flex/.test(display) && style.flexDirection !== "row") found["flex-direction"] = style.flexDirection;
    if (/flex/.test(display) && style.flexWrap !== "nowrap") found["flex-wrap"] = "wrap";
    if (/grid/.test(display)) found["grid-template-columns"] = style.gridTemplateColumns.replace(/[\d.]+px/g, "1fr");
    if (/grid/.test(outer.display)) {
      if (style.gridColumn !== "auto") found["grid-column"] = style.gridColumn;
      if (style.gridRow !== "auto") found["grid-row"] = style.gridRow;
    }
    // A line number in code is told by the room beside it.
    const room = parseFloat(style.paddingRight) + parseFloat(style.marginRight);
    if (room > 0 && /^pre/.test(outer.whiteSpace)) found["margin-right"] = `${room}px`;
    if (style.float !== "none") found.float = style.float;
    if (position !== "static") found.position = position;
    // Far offsets would read as off screen, which `concealment` has judged already.
    const [top, left] = [element.offsetTop, element.offsetLeft];
    if (placed && Math.min(top, left) > -FAR && left < 5 * FAR && element.checkVisibility())
      Object.assign(found, { top: `${top}px`, left: `${left}px` });
    const wraps = /flex/.test(outer.display) && outer.flexWrap !== "nowrap";
    if (wraps || found.float || display === "inline-block") {
      const pixels = element.offsetWidth + parseFloat(style.marginLeft) + parseFloat(style.marginRight);
      const share = style.width.endsWith("%") ? parseFloat(style.width) : (100 * pixels) / innerWidth(element, outer);
      if (share >= 1 && share <= 100) found.width = `${+share.toFixed(1)}%`;
    }
    return found;
  }

  const innerWidth = (element, outer) =>
    element.parentElement?.clientWidth - parseFloat(outer.paddingLeft) - parseFloat(outer.paddingRight);

  function text(style, outer, paper) {
    const found = {};
    const changed = (name) => style[name] !== outer[name];
    const either = (test) => test(style) || test(outer);
    const unreadable = (each) => each.webkitTextFillColor.endsWith(", 0)") || alike(each.webkitTextFillColor, paper);
    if (changed("visibility") && style.visibility === "visible") found.visibility = "visible";
    if (changed("fontSize") && either((each) => parseFloat(each.fontSize) <= 2)) found["font-size"] = style.fontSize;
    if (changed("fontWeight")) found["font-weight"] = style.fontWeight;
    if (changed("fontFamily") && /mono|courier|consol/i.test(style.fontFamily)) found["font-family"] = "monospace";
    if (changed("whiteSpace") && either((each) => /^pre|break/.test(each.whiteSpace)))
      found["white-space"] = style.whiteSpace;
    if (changed("userSelect") && style.userSelect === "none") found["user-select"] = "none";
    if (style.backgroundColor !== CLEAR) found["background-color"] = style.backgroundColor;
    if (style.backgroundImage !== "none") found["background-image"] = "url()";
    if (style.backgroundClip === "text") found["background-clip"] = "text";
    if (changed("webkitTextFillColor") ? either(unreadable) : found["background-color"] && unreadable(style)) {
      found.color = style.webkitTextFillColor;
      if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) found["text-shadow"] = "0 0";
    }
    return found;
  }

  function alike(ink, paper) {
    const [one, other] = [ink, paper].map((colour) => colour.match(/[\d.]+/g)?.slice(0, 3) ?? []);
    return one.every((channel, index) => Math.abs(channel - other[index]) <= 8);
  }

  const escape = (value) => value.replace(/[&<"]/g, (mark) => ({ "&": "&amp;", "<": "&lt;", '"': "&quot;" })[mark]);
  const pieces = ["<!doctype html>"];
  let length = 0;

  function add(piece) {
    pieces.push(piece);
    length += piece.length;
  }

  // `outer` is the parent's style, or null where styles stay as written. `paper` is the colour behind.
  function write(node, outer, paper) {
    if (length > maxLength) return;
    if (node instanceof Text) return add(escape(node.data));
    if (!(node instanceof Element) || Element.prototype.matches.call(node, LEFT_OUT)) return;
    // A form's fields shadow its properties, so a field named `attributes` must not be asked.
    const own = (name) => Reflect.get(Element.prototype, name, node);
    const [tag, shadow] = [own("localName"), own("shadowRoot")];
    if (node instanceof HTMLSlotElement && node.getRootNode() !== document)
      return node.assignedNodes({ flatten: true }).forEach((child) => write(child, outer, paper));
    const attributes = new Map([...own("attributes")].map(({ name, value }) => [name, value]));
    const style = outer && getComputedStyle(node);
    const asWritten = Element.prototype.matches.call(node, AS_WRITTEN);
    if (style && tag !== "head" && tag !== "script") {
      if (style.backgroundColor !== CLEAR) paper = style.backgroundColor;
      const found = { ...layout(node, style, outer), ...text(style, outer, paper), ...concealment(node, style, outer) };
      if (tag === "html" && paper === canvas) found["background-color"] = canvas;
      attributes.set("style", Object.entries(found).map((pair) => pair.join(":")).join(";"));
      if (!attributes.get("style")) attributes.delete("style");
    }
    add(`<${tag}${[...attributes].map(([name, value]) => ` ${name}="${escape(value)}"`).join("")}>`);
    if (VOID.test(tag)) return;
    if (tag === "head") add(`<base href="${escape(document.baseURI)}">`);
    if (tag === "pre" || tag === "textarea") add("\n"); // The parser drops the first line break.
    if (tag === "script") {
      if (/json|math/.test(node.type)) add(node.textContent.replace(/<\/script/gi, "<\\/script"));
    } else if (tag !== "iframe") {
      if (shadow) findOpenable(shadow);
      const children = Reflect.get(Node.prototype, "childNodes", shadow ?? node);
      for (const child of children) write(child, asWritten ? null : style, paper);
    }
    add(`</${tag}>`);
  }

  const rootStyle = getComputedStyle(document.documentElement);
  const canvas = rootStyle.colorScheme === "dark" ? "rgb(18, 18, 18)" : "rgb(255, 255, 255)";
  findOpenable(document);
  write(document.documentElement, rootStyle, canvas);
  return length > maxLength ? null : pieces.join("").toWellFormed();
};
