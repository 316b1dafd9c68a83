// Runs once for each panel. Gradio supplies `element`, `trigger` and `watch`.
element.setAttribute("aria-live", ["note", "board"].some((id) => element.closest(`#${id}`)) ? "polite" : "off");

// Gradio shows nothing when a request outside its queue fails. One banner says so, until the next click or key.
if (!document.querySelector("#trouble")) {
  const banner = Object.assign(document.createElement("p"), { id: "trouble", role: "alert", hidden: true });
  document.body.append(banner);
  for (const name of ["click", "keydown"]) addEventListener(name, () => (banner.hidden = true), true);
  const send = window.fetch;
  window.fetch = async (address, options) => {
    if (!String(address).includes("/gradio_api/run/")) return send(address, options);
    let trouble = "The server cannot be reached just now. Try again in a moment.";
    try {
      const response = await send(address, options);
      trouble = response.ok ? "" : ((await response.clone().json().catch(() => ({}))).error ?? trouble);
      return response;
    } finally {
      if (trouble) Object.assign(banner, { textContent: trouble, hidden: false });
    }
  };
}

function submit(form, submitter, extra = {}) {
  const fields = { ...extra };
  for (const [name, value] of new FormData(form, submitter)) {
    fields[name] = name in fields ? `${fields[name]} ${value}` : value;
  }
  trigger("submit", fields);
}

element.addEventListener("submit", (event) => {
  if (event.target.getAttribute("action")) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

// What cannot be a button: a sentence that wraps with its neighbours, or a dot on the map.
function read(event) {
  const source = event.target.closest("[data-read]");
  if (!source || source.closest("fieldset:disabled") || (event.key && !["Enter", " "].includes(event.key))) return;
  event.preventDefault();
  submit(source.closest("form"), null, { read: source.dataset.read });
}
element.addEventListener("click", read);
element.addEventListener("keydown", read);

// Gradio patches the old elements, which would keep their ticks and their scrolling.
watch("value", () => {
  element.querySelectorAll("form").forEach((form) => form.reset());
  const fresh = element.querySelector("[data-fresh]");
  if (!fresh) return;
  const text = fresh.querySelector(".text");
  const cited = fresh.querySelector(".cited");
  if (text) text.scrollTop = cited ? cited.offsetTop - text.clientHeight / 3 : 0;
  const top = fresh.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) fresh.scrollIntoView({ block: "start" });
  if (!document.activeElement.closest("#asking")) fresh.focus({ preventScroll: true });
  fresh.querySelector("a[download]")?.click();
});
