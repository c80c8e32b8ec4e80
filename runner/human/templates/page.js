// Shows each question as it comes, and says when the run has gone.

async function follow() {
  let open;
  try {
    open = await (await fetch("open")).text();
  } catch {
    const note = document.querySelector("#waiting, .kind");
    note.textContent = "The run has ended. You can close this page.";
    for (const button of document.querySelectorAll("button")) button.disabled = true;
    return;
  }
  if (open === document.body.dataset.question) setTimeout(follow, 400);
  else if (!document.body.dataset.sent) location.replace("./");
}

// The answer's own reply must not be overtaken by a reload.
addEventListener("submit", () => (document.body.dataset.sent = "yes"));
follow();
