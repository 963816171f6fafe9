// The server renders the whole page. This script keeps it up to date, and sends what its buttons ask for.
"use strict"

const notice = document.getElementById("notice")
const busy = new Set() // the ids of the buttons whose action is under way
let shown = null // the server's last answer
let asked = 0 // how many times the page has been asked for, so that a slow answer cannot replace a newer one

function tell(text, kind) {
  notice.firstElementChild.textContent = text.trim()
  notice.className = text.trim() ? kind : ""
}

// merge makes an element like its new version. What is unchanged stays in place, with its focus, scroll and typed text.
function merge(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh)
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue
    return
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || name === "hidden" || name === "aria-busy") continue // These are the reader's.
    if (!fresh.hasAttribute(name)) old.removeAttribute(name)
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name))
  }
  let next = old.firstChild
  for (const child of [...fresh.childNodes]) {
    // An element with an id is matched by it, so a part that came or went above it does not disturb it.
    const known = child.id && [...old.children].find((other) => other.id === child.id)
    while (known && next && next !== known) next = dropped(next)
    if (!next || (next.id && next !== known) || (child.id && !known)) {
      old.insertBefore(child, next)
      continue
    }
    const current = next
    next = next.nextSibling
    merge(current, child)
  }
  while (next) next = dropped(next)
}

function dropped(node) {
  const next = node.nextSibling
  node.remove()
  return next
}

async function refresh() {
  const turn = ++asked
  let text
  try {
    const answer = await fetch(location.href)
    if (!answer.ok) throw new Error(answer.statusText)
    text = await answer.text()
  } catch {
    return tell(notice.dataset.offline, "failed")
  }
  if (notice.firstElementChild.textContent === notice.dataset.offline) tell("")
  if (turn !== asked || text === shown) return
  shown = text
  const fresh = new DOMParser().parseFromString(text, "text/html")
  const focused = document.activeElement
  const around = focused.closest("article")?.id
  document.title = fresh.title
  merge(document.getElementById("page"), fresh.getElementById("page"))
  // A button that has done its job goes away. The keyboard carries on from the nearest thing that is left.
  if (!focused.isConnected) {
    const place = document.getElementById(around) ?? document.getElementById("main")
    place.tabIndex = -1
    place.focus({ preventScroll: true })
  }
}

document.addEventListener("submit", async (event) => {
  event.preventDefault()
  const button = event.submitter
  if (busy.has(button.id)) return
  const body = new URLSearchParams(new FormData(event.target, button))
  body.set("version", document.getElementById("page").dataset.version)
  busy.add(button.id)
  button.setAttribute("aria-busy", "true")
  tell(notice.dataset.working, "working")
  try {
    const answer = await fetch("./", { method: "POST", body })
    tell(await answer.text(), answer.ok ? "done" : "failed")
    if (answer.ok) button.closest("details.save")?.removeAttribute("open")
  } catch {
    tell(notice.dataset.offline, "failed")
  }
  busy.delete(button.id)
  button.removeAttribute("aria-busy")
  await refresh()
})

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button")
  if (button?.dataset.opens) {
    const form = document.getElementById(button.dataset.opens)
    form.hidden = !form.hidden
    form.elements.reason.focus()
  } else if (button?.dataset.copy) {
    await navigator.clipboard.writeText(button.dataset.copy)
    tell(notice.dataset.copied, "done")
  } else if (button?.classList.contains("close")) {
    tell("")
  }
})

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return
  tell("")
  document.getElementById("save")?.removeAttribute("open")
})

// A tab that nobody sees asks for nothing. A project that is slow to read is asked less often, to spare the computer.
async function follow() {
  const started = performance.now()
  if (!document.hidden) await refresh()
  setTimeout(follow, Math.max(2000, 4 * (performance.now() - started)))
}
document.addEventListener("visibilitychange", () => document.hidden || refresh())
setTimeout(follow, 2000)
