// Listeners are registered on the document, because htmx replaces the body.
const addListener = (type, listener) => document.addEventListener(type, listener);
const getProblemContainer = () => document.getElementById("problem");
const isPoll = (event) => event.detail.requestConfig.verb === "get";

const showNotice = (severity, text) => {
  const note = document.createElement("p");
  note.className = `note ${severity}`;
  note.textContent = text;
  getProblemContainer().replaceChildren(note);
};

addListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRF-TOKEN"] = document.body.dataset.csrf;
});

// A poll may clear only what a poll reported: the response to a form remains until the next submission.
let pollFailed = false;
addListener("htmx:beforeRequest", (event) => {
  if (!isPoll(event)) getProblemContainer().replaceChildren();
});
addListener("htmx:afterOnLoad", (event) => {
  if (!isPoll(event)) return;
  if (pollFailed && event.detail.xhr.status < 400) getProblemContainer().replaceChildren();
  pollFailed = event.detail.xhr.status >= 400;
});
addListener("htmx:sendError", (event) => {
  pollFailed = isPoll(event);
  showNotice("error", "Castlift cannot be reached. Keep this page open and try again. Running jobs resume when it is available.");
});

// A result, such as a preview, is valid only for the submitted form values. A change discards it, even while it loads.
addListener("input", ({ target }) => {
  const result = document.getElementById(target.form?.dataset.result);
  if (!result || result.contains(target)) return;
  htmx.trigger(target.form, "htmx:abort");
  result.replaceChildren();
});
addListener("htmx:beforeRequest", ({ detail }) => document.getElementById(detail.elt.dataset.result)?.replaceChildren());

// The wizard takes a URL or a file.
const setCurrentStep = (currentIndex) =>
  document.querySelectorAll(".steps li").forEach((step, index) => {
    step.ariaCurrent = index === currentIndex ? "step" : null;
    step.classList.toggle("done", index < currentIndex);
  });
addListener("htmx:afterSwap", (event) => {
  if (event.target.id === "preview") setCurrentStep(1);
});
addListener("input", ({ target }) => {
  if (target.form?.id !== "wizard") return;
  if (target.id === "owner") document.getElementById("start").disabled = !target.checked;
  if (target.closest("#preview")) return;
  if (target.name === "file") target.form.elements.feed_url.value = "";
  if (target.name === "feed_url") target.form.elements.file.value = "";
  setCurrentStep(0);
});

// Removing an image that fails to load reveals the placeholder.
document.addEventListener("error", ({ target }) => target.matches?.(".image img") && target.remove(), true);

// A file may be dropped anywhere on a page that takes one.
const findFileInput = () => document.querySelector(".drop-zone input");
addListener("dragover", (event) => {
  if (findFileInput() && event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addListener("drop", (event) => {
  if (!findFileInput() || event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  findFileInput().files = event.dataTransfer.files;
  findFileInput().dispatchEvent(new Event("input", { bubbles: true }));
});
