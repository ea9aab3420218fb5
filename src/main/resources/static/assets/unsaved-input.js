// Protects unsaved input: asks for confirmation before navigation, and restores it after a sign-in.
const STORAGE_KEY = "unsaved-input " + location.origin;
const loadedValues = new WeakMap();
let signingIn = false;

const FIELD_SELECTOR = "form[id] :is(input, select, textarea)[name]:not([type=hidden], [type=file], [type=password], [type=checkbox], [type=radio])";
const getChangedFields = () => [...document.querySelectorAll(FIELD_SELECTOR)].filter((field) => loadedValues.get(field) !== field.value);
const findUnsavedForm = () => getChangedFields().find((field) => field.form.classList.contains("edit"))?.form;

const recordLoadedValues = () => document.querySelectorAll(FIELD_SELECTOR).forEach((field) => loadedValues.has(field) || loadedValues.set(field, field.value));
addListener("htmx:afterSwap", recordLoadedValues);
recordLoadedValues();
restoreInput();

addListener("htmx:confirm", (event) => {
  const form = findUnsavedForm();
  if (!form || form === event.detail.elt || event.detail.verb === "get") return;
  if (!confirm("Your changes are not saved. Discard them?")) event.preventDefault();
});
window.addEventListener("beforeunload", (event) => {
  if (findUnsavedForm() && !signingIn) event.preventDefault();
});

// The response redirects to the sign-in page, which redirects back to this page.
addListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.status !== 401) return;
  signingIn = true;
  const fields = getChangedFields().map((field) => ({ form: field.form.getAttribute("id"), name: field.name, value: field.value }));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ page: location.pathname, fields }));
});

function restoreInput() {
  const savedInput = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (savedInput?.page !== location.pathname) return;
  sessionStorage.removeItem(STORAGE_KEY);
  for (const { form, name, value } of savedInput.fields) {
    const field = document.getElementById(form)?.elements[name];
    if (!field) continue;
    field.value = value;
    field.closest("details")?.setAttribute("open", "");
    field.focus();
    showNotice("warning", "You are signed in again. Your input was restored, and is not saved yet.");
  }
}
