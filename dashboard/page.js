// What the dashboard needs of the browser, and Streamlit has no setting for.
if (!window.sourceprint) {
  window.sourceprint = true;
  const part = (name) => `[data-testid="${name}"]`;
  const within = (event, selector) => event.target.closest?.(selector);

  // Streamlit tells the server of a box's files only once all have arrived. Until then, whatever
  // would use them or take the box away has to wait.
  const waiting = `[class*="st-key-waits-"], ${part("stPageLink")}, ${part("stTopNavLinkContainer")},
    ${part("stTopNavSection")}, ${part("stSidebarNav")}`;
  let handedOver = null; // a timer, from when files are chosen until their box lists them
  const holdBack = () => {
    const busy = Boolean(handedOver || document.querySelector(part("stFileChipIconSpinner")));
    document.documentElement.classList.toggle("sp-uploading", busy);
    for (const each of document.querySelectorAll(waiting)) each.inert = busy;
  };
  const listed = () => {
    clearTimeout(handedOver);
    handedOver = null;
    holdBack();
  };
  for (const kind of ["change", "drop"]) {
    const handOver = (event) => {
      if (!within(event, part("stFileUploader"))) return;
      clearTimeout(handedOver);
      handedOver = setTimeout(listed, 10000); // an empty folder lists nothing
      holdBack();
    };
    document.addEventListener(kind, handOver, true);
  }

  // An outcome is brought into view, once.
  const revealed = new Set();
  const reveal = () => {
    for (const each of document.querySelectorAll('[class*="st-key-reveal-"]')) {
      const [key] = each.className.match(/st-key-reveal-\S+/);
      if (revealed.has(key) || !each.querySelector(".stHtml")) continue;
      revealed.add(key);
      each.scrollIntoView({ block: each.getBoundingClientRect().top < 80 ? "start" : "nearest" });
    }
  };

  const isChip = (node) => node.matches?.(part("stFileChip")) || node.querySelector?.(part("stFileChip"));
  new MutationObserver((changes) => {
    if (handedOver && changes.some((change) => [...change.addedNodes].some(isChip))) listed();
    holdBack();
    reveal();
  }).observe(document.body, { childList: true, subtree: true });

  document.addEventListener(
    "click",
    (event) => {
      // The second half of a double click would land on whichever button the first half drew.
      if (event.detail > 1 && within(event, part("stButton"))) event.stopPropagation();
      // On a phone the menu covers the page that was chosen from it.
      if (within(event, part("stSidebarNavLink"))) {
        const closer = `${part("stSidebarCollapseButton")} button[aria-expanded="true"]`;
        setTimeout(() => document.querySelector(closer)?.click());
      }
    },
    true,
  );

  // A tab that the gate has shut out goes to the door, and stops showing what it showed.
  setInterval(async () => {
    if (document.querySelector('[data-test-connection-state="CONNECTED"]')) return;
    const answer = await fetch("/_stcore/host-config").catch(() => null);
    if (answer?.status === 403) location.reload();
  }, 1000);
}
