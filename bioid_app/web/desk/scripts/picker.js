// Dialogs, and the type-and-choose list that most of them are.

function openDialog(desk, title, ...content) {
  const close = () => {
    dialog.close();
    dialog.remove();
    if (desk.dialog !== dialog) return;
    desk.dialog = null;
    desk.root.focus({ preventScroll: true });
  };
  const dialog = h(
    "dialog.bd-dialog",
    {
      "aria-label": title,
      onclose: close,
      onmousedown: (event) => event.target === dialog && close(),
    },
    h("div", {}, h("header", {}, h("h2", {}, title), button("Close", "Esc", close)), content),
  );
  // The close event comes a frame late, and a quick typist's next key must not be lost.
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  });
  desk.dialog?.dismiss();
  desk.dialog = Object.assign(dialog, { dismiss: close });
  desk.root.append(dialog);
  dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog).focus();
  return dialog;
}

/**
 * `find(text)` gives or promises { options, notice }, and an option is { body, choose(shift) }.
 * Enter waits for the options that belong to the typed text.
 */
function openPicker(
  desk,
  title,
  { label, text = "", find, beside, hint = "↑ ↓ move · Enter chooses" },
) {
  const input = h("input", {
    type: "text",
    autofocus: true,
    "aria-label": label,
    placeholder: label,
    maxlength: 500,
    spellcheck: "false",
    autocomplete: "off",
    role: "combobox",
    "aria-expanded": "true",
    "aria-controls": "bd-options",
  });
  const list = h("ul.bd-options", { role: "listbox", id: "bd-options" });
  const notice = h("p.bd-note", { role: "status", hidden: true });
  const dialog = openDialog(
    desk,
    title,
    h(".bd-fields", {}, input, beside),
    notice,
    list,
    h("p.bd-hint", {}, hint),
  );
  let options = [];
  let [active, asked, answered, waitingEnter] = [0, 0, 0, null];

  const choose = (at, shift) => {
    if (!options[at]) return;
    dialog.dismiss();
    desk.doing(() => options[at].choose(shift))();
  };
  const draw = () => {
    fill(
      list,
      options.map(({ body }, at) =>
        h(
          "li",
          {
            role: "option",
            id: `bd-option-${at}`,
            "aria-selected": String(at === active),
            onclick: (event) => choose(at, event.shiftKey),
          },
          body,
        ),
      ),
    );
    input.setAttribute("aria-activedescendant", `bd-option-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  };
  const show = (found) => {
    options = found.options ?? [];
    notice.textContent = found.notice ?? "";
    notice.hidden = !found.notice;
    draw();
  };
  const refresh = () => {
    const mine = ++asked;
    const isCurrent = () => mine === asked && dialog.open;
    const take = (found) => {
      if (!isCurrent()) return;
      [answered, active] = [mine, 0];
      show(found);
      if (waitingEnter) choose(0, waitingEnter.shiftKey);
      waitingEnter = null;
      found.more?.(isCurrent).then((more) => isCurrent() && show(more));
    };
    const found = find(input.value);
    if (found.then) found.then(take);
    else take(found);
  };
  input.oninput = refresh;
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) {
      active = Math.max(0, Math.min(options.length - 1, active + step));
      draw();
    } else if (answered === asked) choose(active, event.shiftKey);
    else waitingEnter = event;
  };
  beside?.addEventListener("change", () => {
    refresh();
    input.focus();
  });
  input.value = text;
  input.select();
  refresh();
}

const containing = (text, label) => label.toLowerCase().includes(text.trim().toLowerCase());
