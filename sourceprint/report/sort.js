// A click on a heading sorts the overview by that column; a second click reverses it.
const body = document.querySelector("#overview tbody");
const headings = [...document.querySelectorAll("#overview th")];
for (const [column, heading] of headings.entries()) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.onclick = () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const each of headings) each.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const order = (first, second) => {
      const [a, b] = [first.cells[column], second.cells[column]];
      if (a.dataset.number && b.dataset.number) return a.dataset.number - b.dataset.number;
      if (a.dataset.number || b.dataset.number) return a.dataset.number ? 1 : -1;
      return a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    };
    body.append(...[...body.rows].sort((first, second) => sign * order(first, second)));
  };
}
