// A filter applies as soon as it is chosen, and ticking rows shows what can be done with them.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] :is(select, [list])")) {
    sessionStorage.filter = target.name;
    target.form.submit();
  }
  if (target.matches("[data-selectable] [type=checkbox]")) showSelection(target.form, target);
});

// Each arrow key chooses, and so loads the page anew. The keyboard must not lose its place.
addEventListener("load", () => {
  document.querySelector("[data-submit-on-change]")?.elements[sessionStorage.filter]?.focus();
  delete sessionStorage.filter;
});

// Once a filter is edited, the matches below it are another filter's, and must not be acted on.
document.addEventListener("input", ({ target }) => {
  const filter = target.closest("[data-outdates]");
  if (filter) document.getElementById(filter.dataset.outdates)?.remove();
});

// A box for a name asks its own page for suggestions. One for several names keeps an empty box at its end.
for (const event of ["focusin", "input"]) {
  document.addEventListener(event, ({ target }) => {
    if (!target.matches(".chooser input")) return;
    suggest(target);
    if ("many" in target.dataset && target.value && target.nextElementSibling === target.list) {
      const another = Object.assign(target.cloneNode(), { value: "", ariaLabel: "Another", placeholder: "Add another" });
      another.removeAttribute("id");
      target.after(another);
    }
  });
}

async function suggest(box) {
  const { form, name, value } = box;
  // A page that acts on ticked rows needs to be told of them again.
  const hidden = [...form.querySelectorAll("[type=hidden]")].map((each) => [each.name, each.value]);
  const sent = form.method === "post" ? { method: "POST", body: new URLSearchParams(hidden) } : {};
  const reply = await fetch(location.href, { ...sent, headers: { Suggest: `${name}=${encodeURIComponent(value)}` } });
  const names = reply.ok && !reply.redirected ? await reply.json() : [];
  if (box.value === value) box.list.replaceChildren(...names.map(([name, description]) => new Option(description, name)));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  navigator.clipboard?.writeText(source.textContent).then(() => (button.textContent = "Copied"));
});

function showSelection(form, changed) {
  const boxes = [...form.querySelectorAll("[name=_selected_action]")];
  const { "action-toggle": wholePage, _everything: everything } = form.elements;
  if (changed === wholePage || changed === everything) boxes.forEach((box) => (box.checked = changed.checked));
  const ticked = boxes.filter((box) => box.checked).length;
  wholePage.checked = ticked === boxes.length;
  if (everything && !wholePage.checked) everything.checked = false;
  const count = form.querySelector("[data-total]");
  count.textContent = `${everything?.checked ? count.dataset.total : ticked} selected`;
  count.parentElement.hidden = !ticked;
}
