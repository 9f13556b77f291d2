document.querySelectorAll(".linreg-board .descent:not(.ready)").forEach((root) => {
  root.classList.add("ready");
  const { lines, trails, readouts } = JSON.parse(root.dataset.frames);
  const slider = root.querySelector("input");
  const button = root.querySelector("button");
  let timer = null;

  function draw(name, points) {
    const path = root.querySelector(`[data-moving="${name}"] path`);
    path.setAttribute("d", points.length && points[0] ? "M " + points.join(" L ") : "");
  }

  function show() {
    const step = slider.valueAsNumber;
    root.querySelector("output").textContent = step;
    for (const [name, frames] of Object.entries(lines)) draw(name, [frames[step]]);
    for (const [name, points] of Object.entries(trails)) {
      draw(name, points.slice(0, step + 1));
      draw(`${name}-dot`, [points[step], points[step]]);
    }
    for (const [name, texts] of Object.entries(readouts)) {
      root.querySelector(`[data-readout="${name}"]`).textContent = texts[step] ?? "";
    }
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    button.textContent = button.dataset.play;
  }

  // The first steps teach the most, so playing starts slowly and gathers pace.
  function play(step) {
    slider.value = step;
    show();
    if (step >= Number(slider.max)) return pause();
    button.textContent = button.dataset.pause;
    timer = setTimeout(play, Math.max(600 / (1 + step / 3), 30), step + Math.ceil((step + 1) / 60));
  }

  slider.addEventListener("input", () => (pause(), show()));
  button.addEventListener("click", () => {
    if (timer) pause();
    else play(slider.value === slider.max ? 0 : slider.valueAsNumber);
  });
  show();
});
